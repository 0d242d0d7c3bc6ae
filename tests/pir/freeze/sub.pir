# A thawed sub can be called, even one with no name in a namespace.

.sub main :main
    .const 'Sub' $P0 = 'hidden'
    $S0 = freeze $P0
    $P1 = thaw $S0
    $P1()
.end

.sub hidden :anon
    say 'called'
.end
