# An iterator walks either way, and can look around.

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
    $P0 = box 'wren'
    $P1 = iter $P0
    $S0 = shift $P1
    say $S0
    $I0 = shift $P1
    say $I0
    $S0 = $P1[1]
    say $S0
    $I0 = elements $P1
    say $I0
    $S0 = shift $P1
    say $S0
    $S0 = shift $P1
    say $S0
    .refused({$S0 = pop $P1})
    $P1 = 4
  backward:
    $S0 = pop $P1
    say $S0
    if $P1 goto backward
    .refused({$S0 = $P1[9]})
.end
