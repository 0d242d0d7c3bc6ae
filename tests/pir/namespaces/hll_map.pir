# A mapped type changes what boxing and :slurpy make in that HLL only.
.sub core
    .param pmc value
    $S0 = typeof value
    say $S0
.end
.HLL 'mapped'
.sub main :main
    $P0 = getinterp
    $P1 = get_class 'String'
    $P2 = subclass $P1, 'Text'
    $P0.'hll_map'($P1, $P2)
    $P1 = get_class 'ResizablePMCArray'
    $P2 = subclass $P1, 'List'
    $P0.'hll_map'($P1, $P2)
    own('word', 1, 2)
    $P3 = get_root_global ['parrot'], 'core'
    $P3('word')
.end
.sub own
    .param pmc value
    .param pmc rest :slurpy
    $S0 = typeof value
    say $S0
    say value
    $S0 = typeof rest
    say $S0
.end
