# Buffer settings read back, and bad ones are refused.
.include 'helpers.pir'

.sub main :main
    $P0 = open_file('f', 'w')
    $S0 = $P0.'buffer_type'()
    $P0.'buffer_type'('line-buffered')
    $S1 = $P0.'buffer_type'()
    $P0.'buffer_size'(100)
    $I0 = $P0.'buffer_size'()
    $I1 = $P0.'isatty'()
    show($S0, $S1, $I0, $I1)
    refused($P0, 'buffer_type', 'sometimes')
    refused($P0, 'buffer_size', -1)
.end
