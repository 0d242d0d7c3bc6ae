# Elements can be added and removed at either end.

.sub main :main
    $P0 = new 'ResizablePMCArray'
    $I0 = 0
  fill:
    push $P0, $I0
    unshift $P0, $I0
    inc $I0
    if $I0 < 7 goto fill
    $I0 = shift $P0
    $S0 = pop $P0
    $P0.'unshift'('a')
    $P0.'push'('z')
    show($P0)
    delete $P0[1]
    delete $P0[10]
    $P0.'reverse'()
    show($P0)
.end

.sub show
    .param pmc items
    $S0 = join ',', items
    say $S0
.end
