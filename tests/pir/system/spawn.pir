# spawnw gives a wait status. The words of an array reach the program untouched.
.sub main :main
    print 'first '
    $I0 = spawnw 'echo second; exit 3'
    say $I0
    $P0 = split ',', 'echo,$HOME; *'
    $I0 = spawnw $P0
    say $I0
    $P0 = split ',', '/no/such/program'
    $I0 = spawnw $P0
    say $I0
.end
