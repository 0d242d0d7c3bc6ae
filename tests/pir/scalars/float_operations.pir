# A Float calculates as a num, and has the functions of the math ops as methods.
.loadlib 'trans_ops'
.sub main :main
    $P0 = box 2.5
    $P1 = box 2
    $P9 = $P0 + $P1
    show($P9)
    $P9 = $P0 / 2
    show($P9)
    $P9 = fdiv $P0, $P1
    show($P9)
    $P9 = fdiv $P0, 2
    show($P9)
    $P9 = $P0 % -2
    show($P9)
    $P9 = neg $P0
    show($P9)
    $P9 = pow $P0, $P1
    show($P9)
    dec $P0
    show($P0)
    $P0 = 16.0
    $P9 = $P0.'sqrt'()
    show($P9)
    $P9 = $P0.'log2'()
    show($P9)
    $P9 = $P0.'atan2'($P0)
    show($P9)
.end

.sub show
    .param pmc value
    $S0 = typeof value
    print $S0
    print ' '
    say value
.end
