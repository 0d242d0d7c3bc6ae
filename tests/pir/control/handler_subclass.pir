.sub main :main
    $P0 = subclass 'ExceptionHandler', 'Picky'
    push_eh other
    $P1 = new 'Picky'
    set_label $P1, picked
    push_eh $P1
    die 'wanted'
  picked:
    .get_results ($P2)
    say 'picked'
    die 'unwanted'
  other:
    .get_results ($P2)
    say $P2
.end

.namespace ['Picky']
.sub can_handle :method
    .param pmc exception
    $S0 = exception
    $I0 = iseq $S0, 'wanted'
    .return ($I0)
.end
