.include 'check.pir'

.sub main :main
    .lex 'count', $I0
    .lex 'name', $S0
    store_lex 'count', 3
    store_lex 'name', 'three'
    show($I0, $S0)
    .refused({ $P0 = find_lex 'count' })
    .refused({ store_lex 'name', 3 })
.end
