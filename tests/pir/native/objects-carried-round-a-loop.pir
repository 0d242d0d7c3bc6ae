# Each turn replaces a box and an object. Some of them escape, and must keep their identity.
.sub main :main
    .local pmc sum, pair, kept, chain
    .local int i
    $P0 = newclass 'Pair'
    addattribute $P0, 'first'
    addattribute $P0, 'rest'
    kept = new 'ResizablePMCArray'
    sum = box 0
    null chain
    pair = cons(sum, chain)
    i = 0
  again:
    sum = sum + i
    pair = cons(sum, pair)
    setattribute pair, 'rest', chain
    $I0 = i % 25
    if $I0 != 24 goto next
    push kept, pair
    chain = pair
    inc sum
  next:
    inc i
    if i < 100 goto again

    say sum
    $P0 = kept[-1]
    $I0 = issame $P0, pair
    say $I0
  walk:
    $P0 = getattribute chain, 'first'
    say $P0
    chain = getattribute chain, 'rest'
    unless null chain goto walk
.end

.sub cons
    .param pmc first
    .param pmc rest
    $P0 = new 'Pair'
    setattribute $P0, 'first', first
    setattribute $P0, 'rest', rest
    .return ($P0)
.end
