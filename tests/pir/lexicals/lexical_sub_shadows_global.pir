.sub main :main
    .const 'Sub' local = 'local'
    .lex 'greet', $P0
    $P0 = local
    greet()
    $P1 = find_name 'greet'
    $P1()
.end

.sub local
    say 'lexical'
.end

.sub greet
    say 'global'
.end
