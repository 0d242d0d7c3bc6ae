.include 'check.pir'

.sub main :main
    $P0 = subclass 'Exception', 'Overdrawn'
    addattribute $P0, 'amount'
    $P1 = new 'Overdrawn'
    $P1['message'] = 'no money'
    $P2 = box 30
    setattribute $P1, 'amount', $P2
    push_eh caught
    throw $P1
    say 'resumed'
    .return ()
  caught:
    .get_results ($P3)
    $S0 = typeof $P3
    $S1 = $P3['message']
    $P4 = getattribute $P3, 'amount'
    show($S0, $S1, $P4)
    $P5 = $P3['resume']
    $P5()
.end
