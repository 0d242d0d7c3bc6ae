# Closures of one call share its lexicals; those of another call do not.
.include 'check.pir'

.sub main :main
    ($P0, $P1) = counter(10)
    ($P2, $P3) = counter(20)
    $P0()
    $P0()
    $P2()
    $I0 = $P1()
    $I1 = $P3()
    show($I0, $I1)
.end

.sub counter
    .param int count
    .lex 'count', count
    .const 'Sub' step = 'step'
    .const 'Sub' read = 'read'
    $P0 = newclosure step
    $P1 = newclosure read
    .return ($P0, $P1)
.end

.sub step :outer('counter')
    $I0 = find_lex 'count'
    inc $I0
    store_lex 'count', $I0
.end

.sub read :outer('counter')
    $S0 = 'count'
    $I0 = find_lex $S0
    .return ($I0)
.end
