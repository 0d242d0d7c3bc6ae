# The property _ro stops every change to a container, until it is set to false.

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
    $P0 = new 'ResizableIntegerArray', 1
    $P1 = new 'Hash'
    $P2 = box 1
    setprop $P0, '_ro', $P2
    setprop $P1, '_ro', $P2
    .refused({$P0[0] = 1})
    .refused({push $P0, 1})
    .refused({$P0.'reverse'()})
    .refused({$P1['a'] = 1})
    $P2 = box 0
    setprop $P0, '_ro', $P2
    .refused({$P0[0] = 1})
.end
