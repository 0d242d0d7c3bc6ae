.sub main :main
    .lex 'x', $P0
    $P0 = box 'x'
    $P1 = get_global 'pick'
    capture_lex $P1
    pick(1)
    pick('s')
.end

.sub pick :multi(int) :outer('main')
    $P0 = find_lex 'x'
    say $P0
.end

.sub pick :multi(string) :outer('main')
    $P0 = find_lex 'x'
    say $P0
.end
