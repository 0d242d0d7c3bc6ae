# The logical ops give one of their operands.
.sub main :main
    $I0 = 3
    $I1 = 0
    $I9 = and $I0, $I1
    say $I9
    $I9 = or $I1, $I0
    say $I9
    $I9 = xor $I0, $I0
    say $I9
    $I9 = xor $I1, $I0
    say $I9
    $I9 = not $I0
    say $I9
    $P0 = box 0
    $P1 = box 'x'
    $P9 = and $P0, $P1
    show($P9)
    $P9 = or $P0, $P1
    show($P9)
    $P9 = xor $P0, $P1
    show($P9)
    $P9 = xor $P0, $P0
    show($P9)
    $P9 = not $P1
    show($P9)
    not $P0
    show($P0)
    $S0 = '0'
    $I9 = 1
    if $S0 goto taken_1
    $I9 = 0
  taken_1:
    say $I9
    $S0 = '0.0'
    $I9 = 1
    if $S0 goto taken_2
    $I9 = 0
  taken_2:
    say $I9
    $S0 = ''
    $I9 = 1
    unless $S0 goto taken_3
    $I9 = 0
  taken_3:
    say $I9
.end

.sub show
    .param pmc value
    $S0 = typeof value
    print $S0
    print ' '
    say value
.end
