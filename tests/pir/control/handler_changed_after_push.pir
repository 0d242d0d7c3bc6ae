# A handler that the program keeps, or whose label another shares, still decides for itself.
.sub main :main
    push_eh shared
    $P0 = new 'ExceptionHandler', 1
    set_label $P0, shared
    push_eh $P0
    $P1 = new 'ExceptionHandler', 1
    set_label $P1, kept
    push_eh $P1
    $P1.'handle_types'(2)
    die 2, 2
    .return ()
  kept:
    .get_results ($P2)
    say 'kept'
    die 2, 3
    .return ()
  shared:
    .get_results ($P2)
    say 'shared'
.end
