# A sub captured by a sub that is not its `:outer`.
.sub main :main
    home('home')
    stranger('stranger')
.end

.sub home
    .param pmc x
    .lex 'x', x
.end

.sub stranger
    .param pmc x
    .lex 'x', x
    .const 'Sub' inner = 'inner'
    capture_lex inner
    inner()
.end

.sub inner :outer('home')
    $P0 = find_lex 'x'
    say $P0
.end
