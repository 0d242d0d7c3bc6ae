# A Capture has a list for int keys and a hash for the rest.

.sub main :main
    $P0 = new 'Capture'
    $P0[1] = 'b'
    $P0['1'] = 'named'
    unshift $P0, 'z'
    $P0[1] = 'a'
    $P1 = $P0.'list'()
    show($P1)
    $P1 = $P0.'hash'()
    show_keys($P1)
    $P2 = clone $P0
    $S0 = pop $P0
    delete $P0['1']
    $I0 = elements $P2
    say $I0
    $I0 = exists $P2['1']
    say $I0
    $I0 = exists $P0['1']
    say $I0
.end

.sub show
    .param pmc items
    $S0 = join ',', items
    say $S0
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
