.sub main :main
    wide(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 'last' => 2.5)
    kept('a', 1, 'b', 'x' => 7)
.end

.sub wide
    .param string first
    .param pmc rest :slurpy
    .param pmc named :slurpy :named
    say first
    $S0 = join ' ', rest
    say $S0
    $P0 = named['last']
    say $P0
.end

.sub kept
    .param string first
    .param int second
    .param pmc third :optional
    .param int has_third :opt_flag
    .param string x :named('x')
    print first
    print second
    print third
    print has_third
    say x
.end
