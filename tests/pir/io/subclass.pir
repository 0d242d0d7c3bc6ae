# An instance of a subclass of a handle works with the ops too.
.sub main :main
    $P0 = subclass 'StringHandle', 'Log'
    $P0 = new 'Log'
    $P0.'open'('log', 'w')
    print $P0, 'by op, '
    $P0.'print'('by method')
    $S0 = $P0.'readall'()
    say $S0
.end
