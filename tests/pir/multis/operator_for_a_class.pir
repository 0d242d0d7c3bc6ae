# A global multi supplies an operator that a class does not override.
.sub main :main
    .const 'Sub' sum = 'sum'
    $P0 = newclass 'Money'
    add_multi 'add', 'Money,Money,PMC', sum
    $P1 = new $P0
    $P2 = $P1 + $P1
    say $P2
    $P3 = find_multi 'add', 'Money,Money,PMC'
    $I0 = issame $P3, sum
    say $I0
.end
.sub sum
    .param pmc left
    .param pmc right
    .param pmc destination
    .return ('a sum')
.end
