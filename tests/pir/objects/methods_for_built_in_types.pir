# Methods in the namespace of a built-in type reach it and the types that extend it.
.sub main :main
    $P0 = new 'ResizablePMCArray'
    $P0.'describe'()
    $P1 = typeof $P0
    $S0 = typeof $P1
    say $S0
    $P0 = box 1
    $I0 = can $P0, 'describe'
    say $I0
    $I0 = isa $P0, 'scalar'
    say $I0
    $P0 = root_new ['parrot'; 'Hash']
    $I0 = does $P0, 'hash'
    say $I0
.end
.namespace ['FixedPMCArray']
.sub describe :method
    $S0 = typeof self
    say $S0
.end
