.sub main :main
    $P0 = newclass 'Base'
    $P1 = subclass $P0, 'Derived'
    $P2 = subclass $P0, 'Both'
    addparent $P2, $P1
.end
