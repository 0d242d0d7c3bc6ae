.sub main :main
    $P0 = newclass 'Loop'
    addattribute $P0, 'next'
    $P1 = new $P0
    setattribute $P1, 'next', $P1
    $P2 = clone $P1
.end
