.sub main :main
    .const 'Sub' a = 'a'
    .const 'Sub' b = 'b'
    a.'set_outer'(b)
    b.'set_outer'(a)
    a()
    b()
    a()
    a.'set_outer'(a)
    a()
    a()
.end

.sub a
    .lex 'x', $P1
    $P0 = find_lex 'absent'
    $I0 = isnull $P0
    say $I0
.end

.sub b
    .lex 'y', $P1
    $P0 = find_lex 'absent'
.end
