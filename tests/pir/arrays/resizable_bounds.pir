# Writing past the end grows an array; reading there does not.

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
    $P0 = new 'ResizableStringArray'
    $P0[2] = 'c'
    say $P0
    $S0 = $P0[1]
    $I0 = isnull $S0
    say $I0
    $S0 = $P0[9]
    $I0 = elements $P0
    say $I0
    $P0 = 1
    $P0 = 3
    say $P0
    .refused({$P0[-4] = 'x'})
    .refused({$P0 = -1})
    $P0 = 0
    .refused({$S0 = pop $P0})
    .refused({$S0 = shift $P0})
.end
