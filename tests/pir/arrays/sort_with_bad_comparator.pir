# No element is lost to a comparator that lies, empties the array or throws.

.macro refused(code)
    push_eh .$caught
    .code
    say 'allowed'
    goto .$done
  .label $caught:
    .get_results ($P99)
    say $P99
  .label $done:
    pop_eh
.endm

.sub main :main
    $P0 = new 'ResizablePMCArray'
    set_global 'array', $P0
    $I0 = 9
  fill:
    push $P0, $I0
    dec $I0
    if $I0 goto fill
    $P1 = get_global 'throwing'
    .refused({$P0.'sort'($P1)})
    show($P0)
    $P1 = get_global 'emptying'
    $P0.'sort'($P1)
    show($P0)
    $P1 = get_global 'lying'
    $P0.'sort'($P1)
    $P0.'sort'()
    show($P0)
.end

.sub show
    .param pmc items
    $S0 = join ',', items
    say $S0
.end

.sub throwing
    die 'no order'
.end

.sub emptying
    .param pmc a
    .param pmc b
    $P0 = get_global 'array'
    $P0 = 0
    sweep 1
    $I0 = cmp a, b
    .return ($I0)
.end

.sub lying
    .return (1)
.end
