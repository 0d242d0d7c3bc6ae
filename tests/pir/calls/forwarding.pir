# A slurpy parameter gets a new aggregate with the very PMCs that the flattened one held.

.sub main :main
    .local pmc items, options
    items = new 'ResizablePMCArray'
    push items, 1
    options = new 'Hash'
    options['gone'] = 0
    options['count'] = 10
    options['7'] = 'seven'
    delete options['gone']
    change(5, items :flat, options :flat :named)
    pass_on(6, items :flat, options :flat :named)
    show(0, items :flat, options :flat :named)

    $P0 = new 'ResizableIntegerArray'
    push $P0, 8
    $P1 = new 'Hash'
    $P1['other'] = 'types'
    show(1, $P0 :flat, $P1 :flat :named)
    show(2, options :flat, $P1 :flat :named)
.end

.sub pass_on
    .param int step
    .param pmc items :slurpy
    .param pmc options :slurpy :named
    .tailcall change(step, items :flat, options :flat :named)
.end

.sub change
    .param int step
    .param pmc items :slurpy
    .param pmc options :slurpy :named
    $P0 = items[0]
    $P0 += step
    $P0 = options['count']
    $P0 += step
    push items, 'local'
    options['local'] = 1
    delete options[7]
    show(step, items :flat, options :flat :named)
.end

.sub show
    .param int label
    .param pmc items :slurpy
    .param pmc options :slurpy :named
    $S0 = join ',', items
    $I0 = elements options
    $S1 = options['count']
    $S2 = options['7']
    $S3 = options['other']
    $P0 = new 'ResizablePMCArray'
    push $P0, label
    push $P0, $S0
    push $P0, $I0
    push $P0, $S1
    push $P0, $S2
    push $P0, $S3
    $S0 = sprintf '%d: [%s] %d named: count=%s 7=%s other=%s', $P0
    say $S0
.end
