# A StringHandle appends, reads on its own, rewinds on close and empties on flush.
.include 'helpers.pir'

.sub main :main
    $P0 = new 'StringHandle'
    $I0 = $P0.'is_closed'()
    $P0.'encoding'('utf8')
    $P0.'open'('label', 'w')
    $P0.'puts'(utf8:"\u20ac\n")
    print $P0, 42
    $S0 = $P0.'readline'()
    $P0.'close'()
    $P0.'open'('label', 'w')
    print $P0, '!'
    $P1 = clone $P0
    $S1 = $P0.'readall'()
    $P0.'flush'()
    $S2 = $P0.'readall'()
    $S3 = $P1.'readall'()
    show($I0, $S0, $S1, $S2, $S3)
.end
