.include 'check.pir'

.sub main :main
    push_eh caught
    middle()
  caught:
    .get_results ($P0)
    $P1 = $P0.'annotations'('line')
    $P2 = $P0['thrower']
    $P2 = getattribute $P2, 'current_sub'
    $P3 = $P0['handler']
    $S0 = typeof $P3
    show($P1, $P2, $S0)
    $P1 = $P0.'backtrace'()
    $P2 = $P1[1; 'sub']
    $P3 = $P1[1; 'annotations'; 'line']
    show($P2, $P3)
.end

.sub middle
    .annotate 'line', 10
    push_eh again
    fail()
  again:
    .get_results ($P0)
    rethrow $P0
.end

.sub fail
    .annotate 'line', 20
    die 'failed'
.end
