# A String changes in place, and indexes by character.

.sub main :main
    $P0 = box 'tiger'
    $P1 = clone $P0
    $P0[0] = 'l'
    $P0 .= 's'
    say $P0
    say $P1
    $S0 = $P0[-1]
    say $S0
    $I0 = $P0[1]
    say $I0
    $I0 = exists $P0[6]
    say $I0
    $P2 = repeat $P1, 2
    say $P2
    $P0 = 0
    $I0 = istrue $P0
    say $I0
    $P0 = '0.0'
    $I0 = istrue $P0
    say $I0
    $P0 += 2
    $S0 = typeof $P0
    say $S0
    say $P0
.end
