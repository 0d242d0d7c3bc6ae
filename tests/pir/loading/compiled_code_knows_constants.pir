.include 'cclass.pasm'

.sub main :main
    $P0 = compreg 'PIR'
    $P1 = $P0(".sub digits\nsay .CCLASS_NUMERIC\n.end\n")
    $P1 = get_global 'digits'
    $P1()
.end
