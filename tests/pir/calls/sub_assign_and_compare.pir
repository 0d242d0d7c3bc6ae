# Assigning to a Sub changes even the calls that were bound to it.
.include 'check.pir'

.sub main :main
    .const 'Sub' first = 'first'
    .const 'Sub' second = 'second'
    $P0 = clone first
    $I0 = iseq $P0, first
    $I1 = iseq $P0, second
    show($I0, $I1)
    $P0 = 'renamed'
    show($P0, first)
    relay()
    assign first, second
    relay()
    $P0()
    $P1 = new 'Sub'
    assign $P1, $P0
    $P1()
    $P2 = box 1
    .refused({ assign $P1, $P2 })
.end

.sub relay
    first()
.end

.sub first
    say 'first'
.end

.sub second
    say 'second'
.end
