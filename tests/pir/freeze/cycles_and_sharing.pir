# Thawing keeps cycles, shared PMCs and properties.

.sub main :main
    $P0 = new 'ResizablePMCArray'
    $P1 = box 5
    push $P0, $P0
    push $P0, $P1
    push $P0, $P1
    setprop $P1, 'owner', $P0
    $S0 = freeze $P0
    $P0 = thaw $S0
    $P1 = $P0[0]
    $I0 = issame $P0, $P1
    say $I0
    $P1 = $P0[1]
    inc $P1
    $I0 = $P0[2]
    say $I0
    $P1 = getprop $P1, 'owner'
    $I0 = issame $P0, $P1
    say $I0
.end
