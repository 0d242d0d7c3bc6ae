# Deep data can be cloned, compared and frozen; get_repr has a limit.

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
    $I0 = 0
  nest:
    $P2 = new 'Hash'
    $P2['in'] = $P0
    $P0 = $P2
    $P2 = new 'ResizablePMCArray'
    push $P2, $P1
    $P1 = $P2
    inc $I0
    if $I0 < 10001 goto nest
    $P2 = clone $P0
    $I0 = iseq $P0, $P2
    say $I0
    $S0 = freeze $P1
    $P2 = thaw $S0
    $I0 = iseq $P1, $P2
    say $I0
    .refused({$S0 = get_repr $P1})
.end
