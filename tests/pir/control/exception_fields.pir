.include 'check.pir'

.sub main :main
    $P0 = new 'Hash'
    $P0['message'] = 'from a hash'
    $P0['type'] = 7
    $P0['severity'] = 3
    $P0['payload'] = 'cargo'
    $P1 = new 'Exception', $P0
    $P2 = clone $P1
    $I0 = iseq $P1, $P2
    $P2['exit_code'] = 4
    $I1 = iseq $P1, $P2
    $I2 = $P2['type']
    $P3 = getattribute $P2, 'severity'
    $P4 = $P2['payload']
    show($P2, $I0, $I1, $I2, $P3, $P4)
    .refused({ $P1['colour'] = 1 })
    .refused({ $P0 = $P1['handler_ctx'] })
    .refused({ throw $P0 })
.end
