# A thawed object has the same class and its own attributes, cycles included.
.sub main :main
    $P0 = subclass 'Hash', 'Node'
    addattribute $P0, 'next'
    $P1 = new $P0
    $P1['key'] = 'value'
    setattribute $P1, 'next', $P1
    $S0 = freeze $P1
    $P2 = thaw $S0
    $P3 = getattribute $P2, 'next'
    $I0 = issame $P2, $P3
    say $I0
    $I0 = isa $P2, $P0
    say $I0
    $S0 = $P3['key']
    say $S0
.end
