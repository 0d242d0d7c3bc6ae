.include 'check.pir'

.sub main :main
    $P0 = new_call_context
    $P1 = split ',', 'a,b,c'
    flatten_array_into $P0, $P1, 0
    flatten_array_into $P0, $P1, 0
    $P2 = slurp_array_from $P0, 2
    show($P2 :flat)
    $P3 = new 'Hash'
    $P3['k'] = 'new'
    $P0['k'] = 'old'
    flatten_hash_into $P0, $P3, 0
    $S0 = $P0['k']
    flatten_hash_into $P0, $P3, 1
    $S1 = $P0['k']
    show($S0, $S1)
.end
