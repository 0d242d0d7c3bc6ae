.include 'check.pir'
.sub main :main
    $P0 = new 'Sub'
    .refused({ $P0() })
    .refused({ $S0 = freeze $P0 })
    .refused({ $P1 = newclosure $P0 })
    $P1 = new 'Coroutine'
    .refused({ $P1.'autoreset'() })
    $P0 = 'named'
    $P1 = clone $P0
    $I0 = $P1.'arity'()
    show($P1, $I0)
.end
