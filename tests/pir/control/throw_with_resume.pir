.sub main :main
    push_eh caught
    $P0 = new 'Exception'
    $P1 = new 'Continuation'
    set_label $P1, elsewhere
    throw $P0, $P1
    say 'next'
  elsewhere:
    say 'elsewhere'
    .return ()
  caught:
    .get_results ($P2)
    $P2 = $P2['resume']
    $P2()
.end
