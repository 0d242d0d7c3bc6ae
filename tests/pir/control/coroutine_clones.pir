# Each clone of a coroutine has a place of its own.
.include 'check.pir'

.sub main :main
    .const 'Sub' count = 'count'
    $P0 = clone count
    $P1 = clone count
    $I0 = $P0()
    $I1 = $P0()
    $I2 = $P1()
    $I3 = $P0()
    $S0 = typeof count
    $I4 = isa count, 'Sub'
    show($I0, $I1, $I2, $I3, $S0, $I4)
.end

.sub count
    $I0 = 0
  next:
    inc $I0
    .yield ($I0)
    goto next
.end
