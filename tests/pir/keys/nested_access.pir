# The parts of a key lead through nested aggregates.

.macro refused(code)
    push_eh .$caught
    .code
    say 'allowed'
    goto .$done
  .label $caught:
    .get_results ($P99)
    say $P99
  .label $done:
    pop_eh
.endm

.sub main :main
    $P0 = new 'Hash'
    $P1 = new 'ResizablePMCArray'
    $P2 = new 'Hash'
    $P0['list'] = $P1
    push $P1, $P2
    $S1 = 'x'
    $P0['list'; 0; $S1] = 5
    $I0 = $P2['x']
    say $I0
    $I0 = $P0['list'; -1; 'x']
    say $I0
    $I0 = $P0['none'; 0]
    say $I0
    $I0 = exists $P0['list'; 0; 'y']
    say $I0
    delete $P0['list'; 0; 'x']
    $I0 = elements $P2
    say $I0
    .refused({$P0['none'; 0] = 1})
    .refused({$P1[3; 0] = 1})
.end
