# A num shows 15 significant digits.

.sub main :main
    write(0.0)
    write(-0.0)
    write(0.1)
    write(100000000000000.0)
    write(1e15)
    write(999999999999999.9)
    write(0.0001)
    write(0.00001)
    write(-1234.5)
    write(123456789012345678.0)
    write(1.5e-300)
    write(2.675)
.end

.sub write
    .param num value
    $S0 = value
    say $S0
.end
