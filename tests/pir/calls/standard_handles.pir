.sub main :main
    $P0 = getinterp
    $P1 = new 'StringHandle'
    $P1.'open'('captured', 'w')
    $P2 = $P0.'stdout_handle'($P1)
    say 'hidden'
    $P0.'stdout_handle'($P2)
    $S0 = $P1.'readall'()
    print 'captured: '
    print $S0
.end
