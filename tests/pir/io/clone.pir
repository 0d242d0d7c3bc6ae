# A clone reads on from the same place, and outlives its original.
.include 'helpers.pir'

.sub main :main
    write_file('f', "a\nb\n")
    $P0 = open_file('f', 'r')
    $P0.'readline'()
    $P1 = clone $P0
    $P0.'close'()
    $S0 = $P1.'readline'()
    show($S0)
.end
