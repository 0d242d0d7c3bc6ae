.sub main :main
    $P0 = loadlib 'math_ops'
    $S0 = typeof $P0
    say $S0
    say $P0
    $P1 = getprop $P0, '_type'
    say $P1
    $P0 = loadlib 'no_such_library'
    $I0 = istrue $P0
    say $I0
.end
