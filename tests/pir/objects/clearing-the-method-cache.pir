# A class asks its find_method override again once its cache is cleared.

.sub main :main
    $P0 = newclass 'Counted'
    $P1 = new $P0
    $I0 = 0
  again:
    $P2 = find_method $P1, 'any'
    inc $I0
    if $I0 != 3 goto next
    $P0.'clear_method_cache'()
  next:
    if $I0 < 6 goto again
.end

.namespace ['Counted']
.sub find_method :vtable :method
    .param string name
    say name
    .const 'Sub' found = 'main'
    .return (found)
.end
