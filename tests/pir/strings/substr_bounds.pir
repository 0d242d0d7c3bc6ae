# Negative places count from the end, and counts are clipped.

.macro refused(statement)
    push_eh .$caught
    .statement
    say 'accepted'
    goto .$done
  .label $caught:
    .get_results ($P9)
    say $P9
  .label $done:
    pop_eh
.endm

.sub main :main
    $S1 = 'lantern'
    $S0 = substr $S1, 2, 3
    say $S0
    $S0 = substr $S1, -3
    say $S0
    $S0 = substr $S1, 5, 100
    say $S0
    $S0 = substr $S1, 7, 1
    say $S0
    $S0 = substr $S1, 99, 0
    say $S0
    $S0 = chopn $S1, 2
    say $S0
    $S0 = chopn $S1, -2
    say $S0
    $S0 = replace $S1, 0, 3, 'pat'
    say $S0
    $S0 = replace $S1, 7, 1, 's'
    say $S0
    $S0 = replace $S1, -4, -1, 'd'
    say $S0
    .refused({$S0 = substr $S1, 8, 1})
    .refused({$S0 = substr $S1, -8, 1})
    .refused({$S0 = replace $S1, 8, 1, 'x'})
    null $S1
    .refused({$S0 = substr $S1, 0, 1})
.end
