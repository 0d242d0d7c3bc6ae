# Keys come in insertion order, and a new one takes the most recently freed place.

.sub main :main
    $P0 = new 'Hash'
    $I0 = 0
  fill:
    $S0 = $I0
    $S0 = concat 'k', $S0
    $P0[$S0] = $I0
    inc $I0
    if $I0 < 20 goto fill
    delete $P0['k3']
    delete $P0['k11']
    delete $P0['k0']
    $P0['a'] = 1
    $P0['b'] = 1
    $P0['k5'] = 1
    show_keys($P0)
    $P0['c'] = 1
    $P0['d'] = 1
    show_keys($P0)
.end

.sub show_keys
    .param pmc hash
    $P0 = iter hash
  next:
    unless $P0 goto done
    $S0 = shift $P0
    print $S0
    print ';'
    goto next
  done:
    say ''
.end
