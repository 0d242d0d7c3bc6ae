# A stored int is one PMC however it is reached, and clone copies it.

.sub main :main
    $P0 = new 'Hash'
    $P0['n'] = 1
    $P3 = new 'Hash'
    $P3.'update'($P0)
    $P1 = $P0['n']
    inc $P1
    $P2 = clone $P0
    inc $P1
    $I0 = $P0['n']
    say $I0
    $I0 = $P3['n']
    say $I0
    $I0 = $P2['n']
    say $I0
.end
