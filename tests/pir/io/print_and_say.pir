# print and say take all four types; a null string is empty.
.sub main :main
    print -12
    print 2.5
    print ' text '
    $P0 = box 7
    print $P0
    null $S0
    print $S0
    say ''
    say 1e20
    say $P0
    say utf8:"\u20ac"
.end
