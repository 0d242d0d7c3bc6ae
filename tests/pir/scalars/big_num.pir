# A BigNum is decimal. Parrot 8.2 prints only its digits, without a point or trailing zeros.
.sub main :main
    $P0 = new 'BigNum'
    $P0 = '100000000000000000000.01'
    $P9 = $P0 + 1000
    show($P9)
    $P0 = 0.1
    $P0 += 0.2
    show($P0)
    $P0 = -7
    $P9 = $P0 / 2
    show($P9)
    $P9 = fdiv $P0, 2
    show($P9)
    $P9 = $P0 % 2
    show($P9)
    $P9 = $P0 / 3
    show($P9)
    $P0 = 2
    $P9 = $P0.'pow'(-2)
    show($P9)
    $P0 = 1200.5
    $I9 = $P0
    say $I9
    $S9 = $P0[16]
    say $S9
    $P1 = box 1201
    $I9 = cmp $P0, $P1
    say $I9
.end

.sub show
    .param pmc value
    $S0 = typeof value
    print $S0
    print ' '
    say value
.end
