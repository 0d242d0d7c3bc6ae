# Dividing Integers loses no digits. Parrot 8.2 goes through a num, and does.
.sub main :main
    $P0 = box 9007199254740993
    $P1 = box 1
    $P9 = $P0 / $P1
    show($P9)
    $P9 = fdiv $P0, $P1
    show($P9)
    $I0 = $P0
    $I1 = 1
    $I9 = fdiv $I0, $I1
    say $I9
    $P0 = -9223372036854775807
    dec $P0
    $P1 = -1
    $P9 = $P0 / $P1
    show($P9)
    $P9 = fdiv $P0, $P1
    show($P9)
    $P9 = $P0 % $P1
    show($P9)
.end

.sub show
    .param pmc value
    $S0 = typeof value
    print $S0
    print ' '
    say value
.end
