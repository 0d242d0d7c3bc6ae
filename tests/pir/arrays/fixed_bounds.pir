# A fixed array is sized once, and refuses an index outside it.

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
    $P0 = new 'FixedIntegerArray'
    $P0 = 2
    $P0[-1] = 5
    say $P0
    .refused({$P0[2] = 1})
    .refused({$I0 = $P0[-3]})
    .refused({$P0 = 3})
    .refused({push $P0, 1})
    .refused({$P0 = new 'FixedPMCArray', -1})
.end
