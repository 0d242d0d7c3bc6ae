# The new outer sub has no lexicals of its own, but sees some.
.sub main :main
    .lex 'x', $P0
    $P0 = box 'far'
    middle()
.end

.sub middle :outer('main')
    .const 'Sub' reader = 'reader'
    .const 'Sub' middle = 'middle'
    reader.'set_outer'(middle)
    reader()
.end

.sub reader
    $P0 = find_lex 'x'
    say $P0
.end
