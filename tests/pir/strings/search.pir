# `index` and `rindex`, whatever the width of the characters.

.sub main :main
    $S1 = repeat 'a', 40
    $S1 .= 'ab-ab'
    $I0 = index $S1, 'ab'
    say $I0
    $I0 = index $S1, 'ab', 41
    say $I0
    $I0 = index $S1, 'abc'
    say $I0
    $I0 = index $S1, ''
    say $I0
    $I0 = index $S1, 'a', -1
    say $I0
    $I0 = index $S1, utf8:"\u0161"
    say $I0
    $I0 = rindex $S1, 'ab'
    say $I0
    $I0 = rindex $S1, 'ab', 42
    say $I0
    # The bytes of U+0001 also appear inside U+0100.
    $S1 = ucs4:"\u0100\x00\x01\u0100\x00xy"
    $I0 = index $S1, "\x01"
    say $I0
    $I0 = rindex $S1, "\x01"
    say $I0
    $I0 = index $S1, 'xy'
    say $I0
    $I0 = index $S1, ucs4:"\u0100\x00", 1
    say $I0
.end
