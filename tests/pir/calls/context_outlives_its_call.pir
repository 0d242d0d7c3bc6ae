.include 'check.pir'

.sub main :main
    .local pmc context
    context = middle()
    sweep 1
    $P0 = getattribute context, 'current_sub'
    $P1 = getattribute context, 'lex_pad'
    $P1 = $P1['kept']
    $P2 = getattribute context, 'caller_ctx'
    $P3 = getattribute $P2, 'current_sub'
    $P4 = getattribute context, 'current_hll'
    show($P0, $P1, $P3, $P4)
    $P2 = getattribute $P2, 'caller_ctx'
    $P3 = get_context
    $I0 = issame $P2, $P3
    say $I0
.end

.sub middle
    $P0 = inner()
    .return ($P0)
.end

.sub inner
    .lex 'kept', $P1
    $P1 = box 'still here'
    $P0 = get_context
    .return ($P0)
.end
