# A site in an HLL uses another HLL's class until its own has one of that name.
.sub setup :anon :init
    $P0 = newclass 'Shared'
.end
.namespace ['Shared']
.sub who :method
    say 'parrot'
.end
.HLL 'other'
.sub main :main
    ask()
    ask()
    $P0 = newclass 'Shared'
    ask()
.end
.sub ask
    $P0 = new ['Shared']
    $P0.'who'()
.end
.namespace ['Shared']
.sub who :method
    say 'other'
.end
