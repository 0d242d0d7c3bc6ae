# Each context along a chain of callers shows the place that its own call has reached.
.sub main :main
    .annotate 'line', 1
    down(2)
.end

.sub down
    .param int n
    .lex 'n', n
    if n == 0 goto bottom
    $I0 = n - 1
    if n == 1 goto last
    .annotate 'line', 2
    down($I0)
    .return ()
  last:
    .annotate 'line', 3
    down($I0)
    .return ()
  bottom:
    .annotate 'line', 4
    $P0 = get_context
  next:
    $P1 = $P0.'backtrace'()
    $P1 = $P1[0; 'annotations'; 'line']
    say $P1
    $P0 = getattribute $P0, 'caller_ctx'
    if $P1 > 1 goto next
.end
