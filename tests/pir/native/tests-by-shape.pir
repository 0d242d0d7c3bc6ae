# Sites that have cached `isa` and `defined` notice a new ancestor and a new override.

.sub main :main
    .local pmc things, base, extra
    .local int round
    base = newclass 'Base'
    extra = newclass 'Extra'
    things = new 'ResizablePMCArray'
    $I0 = 0
  make:
    $S0 = $I0
    $S0 = concat 'Leaf', $S0
    $P0 = subclass base, $S0
    $P0 = new $P0
    push things, $P0
    inc $I0
    if $I0 < 5 goto make
    $P0 = new 'Undef'
    push things, $P0
    push things, 1
    null $P0
    push things, $P0

    count(things)
    addparent base, extra
    count(things)
    .const 'Sub' never = 'never'
    extra.'add_vtable_override'('defined', never)
    count(things)
.end

.sub count
    .param pmc things
    .local int turn, extras, integers, defineds
  again:
    $I0 = turn % 8
    $P0 = things[$I0]
    $I0 = defined $P0
    defineds += $I0
    if null $P0 goto next
    $I0 = isa $P0, ['Extra']
    extras += $I0
    $I0 = isa $P0, 'Integer'
    integers += $I0
  next:
    inc turn
    if turn < 400 goto again
    print extras
    print ' '
    print integers
    print ' '
    say defineds
.end

.sub never :method :anon
    .return (0)
.end
