.sub main :main
    .local pmc objects
    objects = new 'ResizablePMCArray'
    .local pmc base, class
    base = newclass 'Base'
    $I0 = 0
  make:
    class = subclass base
    $P0 = new class
    push objects, $P0
    inc $I0
    if $I0 < 12 goto make
    ask_all(objects)
    .const 'Sub' own = 'own'
    class.'add_method'('letter', own)
    ask_all(objects)
.end

.sub ask_all
    .param pmc objects
    $P0 = iter objects
  next:
    $P1 = shift $P0
    $P1.'letter'()
    if $P0 goto next
    say ''
.end

.sub own
    .param pmc this
    print 'b'
.end

.namespace ['Base']
.sub letter :method
    print 'a'
.end
