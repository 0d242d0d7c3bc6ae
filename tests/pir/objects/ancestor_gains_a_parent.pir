# A subclass sees a parent that its own parent gains later.
.sub main :main
    $P0 = newclass 'Middle'
    $P1 = subclass $P0, 'Leaf'
    $I0 = isa $P1, 'Middle'
    say $I0
    $P2 = newclass 'Late'
    addparent $P0, $P2
    $P3 = new $P1
    $I0 = isa $P3, 'Late'
    say $I0
    $P3.'hello'()
.end
.namespace ['Late']
.sub hello :method
    say 'hello'
.end
