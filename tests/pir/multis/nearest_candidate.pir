# An exact type beats an ancestor, which beats `_`; a short signature comes last.
.sub main :main
    $P0 = newclass 'Shape'
    $P0 = subclass $P0, 'Square'
    $P1 = new 'Square'
    $P2 = new 'Hash'
    pick($P1)
    pick($P2)
    pick(1)
    pick(1.5)
    pick(1, 2)
    pick(1, 2, 3)
.end
.sub pick :multi(_)
    say 'any'
.end
.sub pick :multi(Shape)
    say 'Shape'
.end
.sub pick :multi(Float)
    say 'Float'
.end
.sub pick :multi(int)
    say 'int'
.end
.sub pick :multi(_, _)
    say 'pair'
.end
