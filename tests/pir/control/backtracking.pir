# Continuations into calls that have returned, many times over.
.include 'check.pir'

.sub main :main
    $P0 = new 'ResizablePMCArray'
    set_global 'choices', $P0
    $I0 = choose(1, 2, 3, 4)
    $I1 = choose(5, 6, 7)
    $I2 = $I0 * $I1
    if $I2 == 21 goto found
    $P1 = pop $P0
    $P1()
  found:
    show($I0, $I1)
.end

.sub choose
    .param pmc options :slurpy
    $P0 = get_global 'choices'
  next:
    $I0 = shift options
    unless options goto last
    $P1 = new 'Continuation'
    set_label $P1, next
    push $P0, $P1
  last:
    .return ($I0)
.end
