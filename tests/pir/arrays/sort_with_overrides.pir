# sort keeps the string of one element while it runs PIR for that of another.

.sub main :main
    $P0 = subclass 'String', 'Word'
    $P0 = new 'ResizablePMCArray'
    $P1 = split ' ', 'c a b'
  next:
    $S0 = shift $P1
    $P2 = new 'Word'
    $P2 = $S0
    push $P0, $P2
    if $P1 goto next
    $P0.'sort'()
    show($P0)
.end

.sub show
    .param pmc items
    $S0 = join ',', items
    say $S0
.end

.namespace ['Word']

.sub get_string :vtable
    sweep 1
    $P0 = getattribute self, 'proxy'
    $S0 = $P0
    $S0 = repeat $S0, 2
    .return ($S0)
.end
