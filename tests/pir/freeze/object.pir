# An object thaws as an instance of the class of that name.

.sub main :main
    $P0 = newclass ['Shop'; 'Item']
    addattribute $P0, 'name'
    $P1 = subclass $P0, 'Basket'
    $P2 = get_class 'Hash'
    addparent $P1, $P2
    addattribute $P1, 'self'
    $P0 = new 'Basket'
    $P2 = box 'fruit'
    setattribute $P0, 'name', $P2
    setattribute $P0, 'self', $P0
    $P0['pears'] = 3
    $S0 = freeze $P0
    $P0 = thaw $S0
    $P2 = typeof $P0
    $I0 = issame $P1, $P2
    say $I0
    $P2 = getattribute $P0, 'name'
    say $P2
    $P2 = getattribute $P0, 'self'
    $I0 = issame $P0, $P2
    say $I0
    $I0 = $P0['pears']
    say $I0
.end
