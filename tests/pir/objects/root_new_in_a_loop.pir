# A site finds the class from the root each time, whatever its own HLL calls by that name.
.HLL 'mine'

.sub main :main
    $P0 = newclass 'Thing'
    $I0 = 0
  again:
    $P1 = root_new ['mine'; 'Thing']
    $S0 = typeof $P1
    $P2 = box 3
    $P2 = root_new ['parrot'; 'Integer'], $P2
    $I1 = $P2
    $P3 = root_new ['parrot'; 'Integer']
    $I2 = can $P3, 'own'
    print $S0
    print $I1
    say $I2
    if $I0 != 1 goto next
    $P0 = newclass 'Integer'
  next:
    inc $I0
    if $I0 < 4 goto again
.end

.namespace ['Integer']
.sub own :method
.end
