# thaw refuses what is not a whole image of a known version.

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
    $P0 = box 'text'
    $S0 = freeze $P0
    .refused({$P0 = thaw 'text'})
    $S1 = substr $S0, 0, 10
    .refused({$P0 = thaw $S1})
    $S1 = chopn $S0, 1
    .refused({$P0 = thaw $S1})
    $S1 = replace $S0, 8, 1, binary:"\x02"
    .refused({$P0 = thaw $S1})
    $P0 = getstdout
    .refused({$S0 = freeze $P0})
.end
