# A subclass of a built-in type has its vtable and methods, and can override part of them.
.sub main :main
    $P0 = subclass 'ResizablePMCArray', 'Stack'
    $P1 = new $P0
    push $P1, 'a'
    $P1.'push'('b')
    $I0 = elements $P1
    say $I0
    say $P1
    $I0 = does $P1, 'array'
    say $I0
    $P0 = subclass 'Integer', 'Count'
    $P1 = new $P0
    $P1 = 6
    $P2 = $P1 * $P1
    $S0 = typeof $P2
    say $S0
    say $P2
.end
.namespace ['Stack']
.sub get_string :vtable
    $P0 = getattribute self, ['ResizablePMCArray'], 'proxy'
    $S0 = join '|', $P0
    .return ($S0)
.end
