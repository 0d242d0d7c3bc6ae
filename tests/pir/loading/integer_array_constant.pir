.sub main :main
    .const 'FixedIntegerArray' mixed = ' (-1, +2,0x1F , 0b11, 017, 0) '
    $S0 = join ' ', mixed
    say $S0
    .const 'FixedIntegerArray' empty = '()'
    $I0 = elements empty
    say $I0
.end
