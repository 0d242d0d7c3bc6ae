# The interpreter lists every class under its name.
.include 'iglobals.pasm'
.sub main :main
    $P0 = newclass ['Outer'; 'Inner']
    $P1 = getinterp
    $P1 = $P1[.IGLOBALS_CLASSNAME_HASH]
    $P1 = $P1['Outer']
    $S0 = typeof $P1
    say $S0
    $P1 = $P1['Inner']
    $I0 = $P1
    $I1 = $P0
    $I0 = iseq $I0, $I1
    say $I0
.end
