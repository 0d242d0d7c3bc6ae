# An absent key reads as zero, empty or null.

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
    $I0 = $P0['x']
    say $I0
    $S0 = $P0['x']
    $I0 = isnull $S0
    say $I0
    $P1 = $P0['x']
    $I0 = isnull $P1
    say $I0
    $P0['x'] = $P1
    $I0 = exists $P0['x']
    say $I0
    $I0 = defined $P0['x']
    say $I0
    delete $P0['y']
    $P0[''] = 1
    null $S0
    .refused({$I0 = $P0[$S0]})
.end
