# An OrderedHash takes names and positions, and a new name always goes last.

.include 'iterator.pasm'

.sub main :main
    $P0 = new 'OrderedHash'
    $P0['a'] = 1
    $P0['b'] = 2
    $P0['c'] = 3
    delete $P0['a']
    $P0['d'] = 4
    $P0[0] = 5
    show_keys($P0)
    push $P0, 6
    $I0 = $P0['b']
    say $I0
    $I0 = $P0[-2]
    say $I0
    delete $P0[1]
    $P1 = iter $P0
    $P1 = .ITERATE_FROM_END
  next:
    $P2 = pop $P1
    $I0 = $P0[$P2]
    say $I0
    if $P1 goto next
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
