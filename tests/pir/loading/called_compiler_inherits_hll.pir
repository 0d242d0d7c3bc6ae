# Calling the compiler starts the code in the HLL of the caller; its compile method does not.

.HLL 'Shell'

.sub main :main
    $S0 = ".sub where\n$P0 = get_hll_namespace\nsay $P0\n.end"
    $P0 = compreg 'PIR'
    $P1 = $P0($S0)
    $P1 = $P1.'first_sub_in_const_table'()
    $P1()
    $P1 = $P0.'compile'($S0)
    $P1 = $P1.'first_sub_in_const_table'()
    $P1()
.end
