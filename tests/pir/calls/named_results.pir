.include 'check.pir'

.sub main :main
    ($I0, $I1 :named('y'), $I2 :named('x')) = point()
    show($I0, $I1, $I2)
    ($I0, $I1 :optional, $I2 :opt_flag) = one()
    show($I0, $I2)
.end

.sub point
    .return (1, 2 :named('x'), 3 :named('y'))
.end

.sub one
    .return (7)
.end
