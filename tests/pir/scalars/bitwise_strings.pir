# The bitwise ops on strings work on bytes.
.loadlib 'bit_ops'
.sub main :main
    $S0 = 'abc'
    $S9 = bands $S0, '__'
    say $S9
    $S9 = bors $S0, '    '
    say $S9
    $S9 = bxors $S0, ' '
    say $S9
    $S1 = bnots $S0
    $S9 = escape $S1
    say $S9
    $P0 = box 'abc'
    bxors $P0, '  '
    show($P0)
.end

.sub show
    .param pmc value
    $S0 = typeof value
    print $S0
    print ' '
    say value
.end
