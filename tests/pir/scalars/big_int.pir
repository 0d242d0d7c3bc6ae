# A BigInt is exact, and combines only with other integers.
.sub main :main
    $P0 = new 'BigInt'
    $P0 = '-123456789012345678901234567890'
    $P1 = box 11
    $P2 = clone $P0
    $P9 = $P0 * $P0
    show($P9)
    $P9 = $P0 / $P1
    show($P9)
    $P9 = $P0 % $P1
    show($P9)
    $P9 = $P1 - $P0
    show($P9)
    $S9 = $P0[16]
    say $S9
    $I9 = islt $P0, $P1
    say $I9
    inc $P2
    show($P2)
    show($P0)
    $P0[2] = '101'
    $P9 = $P0.'pow'($P1)
    show($P9)
    push_eh caught_1
    $I0 = $P2
    say 'no error'
  caught_1:
    .get_results ($P8)
    pop_eh
    say $P8
    $P1 = 1.5
    push_eh caught_2
    $P0 += $P1
    say 'no error'
  caught_2:
    .get_results ($P8)
    pop_eh
    say $P8
.end

.sub show
    .param pmc value
    $S0 = typeof value
    print $S0
    print ' '
    say value
.end
