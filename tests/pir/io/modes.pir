# w truncates, a appends, and open repeats the last path and mode.
.include 'helpers.pir'

.sub main :main
    write_file('f', 'old text')
    write_file('f', 'a')
    $P0 = open_file('f', 'a')
    $P0.'print'('b')
    $P0.'close'()
    $P0.'open'()
    $P0.'print'('c')
    $I0 = $P0.'close'()
    $I1 = $P0.'close'()
    $I2 = $P0.'is_closed'()
    $S0 = $P0.'readall'('f')
    $S1 = $P0.'mode'()
    show($I0, $I1, $I2, $S0, $S1)
.end
