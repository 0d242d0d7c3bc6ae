# An AddrRegistry counts PMCs by identity.

.sub main :main
    $P0 = new 'AddrRegistry'
    $P1 = box 1
    $P2 = box 1
    $P0[$P1] = $P1
    $P0[$P1] = $P1
    $P0[$P2] = $P2
    $I0 = $P0[$P1]
    say $I0
    delete $P0[$P1]
    delete $P0[$P2]
    $I0 = elements $P0
    say $I0
.end
