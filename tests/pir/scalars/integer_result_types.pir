# The type of a result depends on the op, the operand and whether the op works in place.
.sub main :main
    $P0 = box 7
    $P1 = box 2
    $P2 = box 2.5
    $P3 = box '3.5'
    $P9 = $P0 + $P1
    show($P9)
    $P9 = $P0 + $P2
    show($P9)
    $P9 = $P0 - $P3
    show($P9)
    $P9 = $P0 * $P1
    show($P9)
    $P9 = $P0 * $P2
    show($P9)
    $P9 = $P0 * $P3
    show($P9)
    $P9 = $P0 * 2.5
    show($P9)
    $P9 = $P0 / $P1
    show($P9)
    $P9 = $P0 / 2
    show($P9)
    $P9 = fdiv $P0, -2
    show($P9)
    $P9 = $P0 % -4
    show($P9)
    $P0 += $P1
    show($P0)
    $P0 *= 2
    show($P0)
    $P0 *= $P1
    show($P0)
.end

.sub show
    .param pmc value
    $S0 = typeof value
    print $S0
    print ' '
    say value
.end
