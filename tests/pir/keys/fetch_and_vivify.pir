# fetch makes a missing element, and vivify also stores it.

.sub main :main
    $P0 = new 'Hash'
    $P1 = fetch $P0, 'a', ['Integer']
    $I0 = elements $P0
    say $I0
    $P1 = vivify $P0, 'a', ['Integer']
    $P1 = 4
    $P2 = vivify $P0, 'a', ['String']
    say $P2
.end
