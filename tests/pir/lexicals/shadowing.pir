.include 'check.pir'

.sub main :main
    .lex 'x', $P0
    .lex 'y', $P1
    $P0 = box 'main x'
    $P1 = box 'main y'
    middle()
.end

.sub middle :outer('main')
    .lex 'x', $P0
    $P0 = box 'middle x'
    inner()
.end

.sub inner :outer('middle')
    $P0 = find_lex 'x'
    $P1 = find_lex 'y'
    $P2 = find_lex 'z'
    $I0 = isnull $P2
    $P3 = getinterp
    $P4 = $P3['outer'; 'lexpad'; 2]
    $P4 = $P4['x']
    $P5 = $P3['outer']
    show($P0, $P1, $I0, $P4, $P5)
    .refused({ store_lex 'z', $P0 })
.end
