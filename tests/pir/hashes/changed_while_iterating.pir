# An iterator skips deleted keys, and ends although keys are added.

.sub main :main
    $P0 = new 'Hash'
    $P0['a'] = 1
    $P0['b'] = 1
    $P0['c'] = 1
    $P1 = iter $P0
  adding:
    $S0 = shift $P1
    $S0 .= '+'
    $P0[$S0] = 1
    if $P1 goto adding
    show_keys($P0)
    $P1 = iter $P0
  deleting:
    $S0 = shift $P1
    say $S0
    $S0 .= '+'
    delete $P0[$S0]
    if $P1 goto deleting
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
