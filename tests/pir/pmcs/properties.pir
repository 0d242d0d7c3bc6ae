# Properties belong to one PMC, and a clone has none.

.sub main :main
    $P0 = box 1
    $P1 = box 'red'
    setprop $P0, 'colour', $P1
    setprop $P0, 'shade', $P1
    $P2 = getprop $P0, 'colour'
    say $P2
    delprop $P0, 'colour'
    $P2 = prophash $P0
    show_keys($P2)
    $P2 = clone $P0
    $P2 = getprop $P2, 'shade'
    $I0 = isnull $P2
    say $I0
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
