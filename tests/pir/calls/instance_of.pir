# A sub is an instance of the class that `:instanceof` names, or that its HLL maps Sub to.
.HLL 'tongue'
.sub main :main
    $P0 = get_class 'Sub'
    $P1 = subclass $P0, 'Routine'
    $P1 = subclass $P0, 'Block'
    $P2 = getinterp
    $P2.'hll_map'($P0, $P1)
    $P2 = compreg 'PIR'
    $P2(<<'CODE')
.HLL 'tongue'
.sub special :instanceof('Routine')
    ordinary()
.end
.sub ordinary
    say 'called'
.end
CODE
    $P0 = get_global 'special'
    $S0 = typeof $P0
    say $S0
    $P1 = get_global 'ordinary'
    $S0 = typeof $P1
    say $S0
    $P0()
.end
