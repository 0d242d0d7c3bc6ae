# A Hash that contains itself can be cloned and compared.

.sub main :main
    $P0 = new 'Hash'
    $P0['self'] = $P0
    $P0['n'] = 1
    $P1 = clone $P0
    $P2 = $P1['self']
    $I0 = issame $P1, $P2
    say $I0
    $I0 = iseq $P0, $P1
    say $I0
    $P1['n'] = 2
    $I0 = iseq $P0, $P1
    say $I0
.end
