# A separator can be long, and can straddle two reads.
.include 'helpers.pir'

.sub main :main
    $S0 = repeat 'x', 32767
    $S0 .= 'ENDbENDc;d'
    write_file('f', $S0)
    $P0 = open_file('f', 'r')
    $P0.'record_separator'('END')
    $S0 = $P0.'readline'()
    $I0 = length $S0
    $S1 = $P0.'readline'()
    $S2 = $P0.'readline'(';')
    $S3 = $P0.'readline'()
    show($I0, $S1, $S2, $S3)
.end
