# A negative count reverses `shl` and `shr`, and a count of 64 gives 0.
.loadlib 'bit_ops'
.sub main :main
    $I0 = -8
    $I1 = 1
    $I2 = -1
    $I3 = 64
    $I9 = $I0 << $I1
    say $I9
    $I9 = $I0 << $I2
    say $I9
    $I9 = $I0 >> $I2
    say $I9
    $I9 = $I0 >> $I3
    say $I9
    $I9 = $I0 << $I3
    say $I9
    $I9 = $I0 >>> $I1
    say $I9
    $I9 = bnot $I0
    say $I9
    $I0 = 27
    $I9 = rot $I0, -3, 32
    say $I9
    $P0 = box 6
    $P0 <<= 2
    $P0 |= 1
    $P0 &= 13
    bxor $P0, 3
    show($P0)
    $P9 = bnot $P0
    show($P9)
.end

.sub show
    .param pmc value
    $S0 = typeof value
    print $S0
    print ' '
    say value
.end
