# Vtable overrides: N reads and writes of a ring buffer that is indexed like an array.

.sub main :main
    .param pmc argv
    .local int n, i, total
    .local pmc ring
    n = argv[1]
    $P0 = newclass 'Ring'
    addattribute $P0, 'items'
    ring = new $P0
    $P1 = new 'FixedIntegerArray', 64
    setattribute ring, 'items', $P1
    total = 0
    i = 0
  loop:
    if i >= n goto done
    ring[i] = total
    $I0 = i + 17
    $I0 = ring[$I0]
    total += $I0
    total += i
    total %= 1000000007
    inc i
    goto loop
  done:
    say total
.end

.namespace ['Ring']

.sub get_integer_keyed_int :vtable :method
    .param int index
    $P0 = getattribute self, 'items'
    index %= 64
    $I0 = $P0[index]
    .return ($I0)
.end

.sub set_integer_keyed_int :vtable :method
    .param int index
    .param int value
    $P0 = getattribute self, 'items'
    index %= 64
    $P0[index] = value
.end
