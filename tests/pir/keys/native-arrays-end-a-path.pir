# An array of ints or strings takes one part of a key, and ignores any more.

.sub main :main
    $P0 = new 'ResizablePMCArray'
    $P1 = new 'FixedIntegerArray', 2
    $P1[1] = 7
    push $P0, $P1
    $P1 = split ' ', 'ab cd'
    push $P0, $P1
    $I1 = 1
    $I0 = $P0[0;$I1;$I1]
    say $I0
    $S0 = $P0[$I1;$I1;0]
    say $S0
.end
