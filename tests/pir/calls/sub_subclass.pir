.include 'check.pir'

.sub main :main
    .lex 'seen', $P9
    $P9 = box 'lexical'
    $P0 = subclass 'Sub', 'Routine'
    addattribute $P0, 'note'
    .const 'Sub' code = 'code'
    $P1 = new 'Routine'
    assign $P1, code
    capture_lex $P1
    $P1(5)
    $I0 = $P1.'arity'()
    $S0 = typeof $P1
    show($S0, $P1, $I0)
.end

.sub code :outer('main')
    .param int n
    $P0 = find_lex 'seen'
    show(n, $P0)
.end
