# A PMC key is found again although it contains its hash.

.include 'hash_key_type.pasm'

.sub main :main
    $P0 = new 'ResizablePMCArray'
    $P1 = new 'Hash'
    $P1 = .Hash_key_type_PMC
    push $P0, $P1
    $P1[$P0] = 'found'
    $S0 = freeze $P0
    $P0 = thaw $S0
    $P1 = $P0[0]
    $S0 = $P1[$P0]
    say $S0
.end
