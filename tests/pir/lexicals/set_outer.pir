# A sub can be given an outer sub that has not run yet, or the context of one call.
.sub main :main
    .const 'Sub' holder = 'holder'
    .const 'Sub' reader = 'reader'
    reader.'set_outer'(holder)
    $P0 = holder('first')
    reader()
    holder('second')
    reader.'set_outer_ctx'($P0)
    reader()
    $P1 = reader.'get_outer'()
    say $P1
.end

.sub holder
    .param pmc value
    .lex 'value', value
    $P0 = get_context
    .return ($P0)
.end

.sub reader
    $P0 = find_lex 'value'
    say $P0
.end
