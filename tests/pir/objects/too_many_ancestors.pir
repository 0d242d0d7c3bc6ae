.sub main :main
    $P0 = newclass 'First'
  again:
    $P0 = subclass $P0
    goto again
.end
