# A closure's outer context shows the lexicals of a call that has returned.
.include 'check.pir'

.sub main :main
    $P0 = maker('one')
    maker('two')
    $P0()
.end

.sub maker
    .param pmc value
    .lex 'value', value
    .const 'Sub' made = 'made'
    $P0 = newclosure made
    .return ($P0)
.end

.sub made :outer('maker')
    $P0 = get_context
    $P0 = getattribute $P0, 'outer_ctx'
    $P1 = getattribute $P0, 'current_sub'
    $P2 = getattribute $P0, 'lex_pad'
    $P2 = $P2['value']
    show($P1, $P2)
.end
