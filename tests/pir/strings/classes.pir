# Character classes of Latin-1.

.include 'cclass.pasm'

.sub main :main
    $S1 = iso-8859-1:"  caf\xe9_9+\n"
    $I0 = find_not_cclass .CCLASS_WHITESPACE, $S1, 0, 100
    say $I0
    $I0 = find_not_cclass .CCLASS_WORD, $S1, 2, 100
    say $I0
    $I0 = find_cclass .CCLASS_NUMERIC, $S1, 0, 100
    say $I0
    $I0 = find_cclass .CCLASS_NUMERIC, $S1, 0, 4
    say $I0
    $I0 = find_cclass .CCLASS_UPPERCASE, $S1, 0, -1
    say $I0
    $I0 = is_cclass .CCLASS_LOWERCASE, $S1, 5
    say $I0
    $I0 = is_cclass .CCLASS_NEWLINE, $S1, 9
    say $I0
    $I0 = is_cclass .CCLASS_ANY, $S1, 10
    say $I0
    $I0 = is_cclass .CCLASS_ANY, $S1, -1
    say $I0
.end
