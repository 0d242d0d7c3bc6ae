.include 'check.pir'

.sub main :main
    .lex '$*mode', $P0
    $P0 = box 'outer'
    look()
    override()
    say $P0
.end

.sub override
    .lex '$*mode', $P0
    $P0 = box 'inner'
    look()
    say $P0
.end

.sub look
    $P0 = find_dynamic_lex '$*mode'
    $P1 = find_caller_lex '$*mode'
    show($P0, $P1)
    $P2 = $P0 . '!'
    store_dynamic_lex '$*mode', $P2
    .refused({ store_dynamic_lex '$*other', $P2 })
.end
