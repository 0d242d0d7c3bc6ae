# Variables can be set, listed and deleted, and commands see them.
.sub main :main
    $P0 = new 'Env'
    $I0 = elements $P0
    $P0['CONURE_TEST_COLOUR'] = 'green'
    $I1 = elements $P0
    $I1 -= $I0
    say $I1
    $I0 = spawnw 'echo "[$CONURE_TEST_COLOUR]"'
    $P1 = iter $P0
  next:
    $S0 = shift $P1
    if $S0 != 'CONURE_TEST_COLOUR' goto next
    $P1 = new 'Env'
    $S0 = $P1[$S0]
    say $S0
    delete $P0['CONURE_TEST_COLOUR']
    $I0 = exists $P0['CONURE_TEST_COLOUR']
    say $I0
    $I0 = spawnw 'echo "[$CONURE_TEST_COLOUR]"'
.end
