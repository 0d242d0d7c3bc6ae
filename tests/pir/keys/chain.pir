# A Key is built with push and walked with shift.

.sub main :main
    $P0 = new 'Key'
    $P0 = 'a'
    $P1 = new 'Key'
    $P1 = 2
    push $P0, $P1
    $P2 = clone $P0
    $P1 = 3
    $S0 = get_repr $P0
    say $S0
    $S0 = get_repr $P2
    say $S0
    $I0 = elements $P0
    say $I0
    $P2 = shift $P0
    say $P2
.end
