.sub main :main
    $S0 = repeat '9000000001', 1500
    round_trip($S0)
    $S1 = concat '-', $S0
    round_trip($S1)
    $S1 = concat $S0, 'x'
    $P0 = new 'BigInt'
    $P0 = $S1
    say $P0
.end

.sub round_trip
    .param string digits
    $P0 = new 'BigInt'
    $P0 = digits
    $S0 = $P0
    $I0 = iseq $S0, digits
    say $I0
.end
