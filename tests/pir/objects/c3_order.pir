# Ancestors are searched in C3 order, and initialised in the reverse of it.
.sub main :main
    $P0 = newclass 'Top'
    $P1 = subclass $P0, 'Left'
    $P2 = subclass $P0, 'Right'
    $P3 = subclass $P1, 'Bottom'
    addparent $P3, $P2
    $P4 = inspect $P3, 'all_parents'
    $S0 = join ' ', $P4
    say $S0
    $P5 = new 'Bottom'
    $P5.'who'()
.end
.namespace ['Top']
.sub init :vtable
    say 'init Top'
.end
.sub who :method
    say 'Top'
.end
.namespace ['Right']
.sub init :vtable
    say 'init Right'
.end
.sub who :method
    say 'Right'
.end
