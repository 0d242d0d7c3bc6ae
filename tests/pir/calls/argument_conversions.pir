# Each argument and result is converted to the type of the register that receives it.
.include 'check.pir'

.sub main :main
    $P0 = box '12 monkeys'
    takes(2.9, '3.5', 7, 8)
    takes($P0, $P0, $P0, 'text')
    ($S0, $I0, $P1, $N0) = gives()
    $S1 = typeof $P1
    show($S0, $I0, $S1, $N0)
.end

.sub takes
    .param int i
    .param num n
    .param string s
    .param pmc p
    $S0 = typeof p
    show(i, n, s, $S0)
.end

.sub gives
    .return (1.5, '42', 2.5, 3)
.end
