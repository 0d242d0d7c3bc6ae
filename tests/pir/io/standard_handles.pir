# The standard ops follow the handles that a program sets.
.loadlib 'io_ops'
.include 'helpers.pir'

.sub main :main
    $P0 = getstdout
    $P1 = new 'StringHandle'
    $P1.'open'('capture', 'w')
    setstdout $P1
    setstderr $P1
    say 1
    printerr 2.5
    setstdout $P0
    $S0 = $P1.'readall'()
    write_file('f', "abc\nd")
    $P2 = open 'f'
    setstdin $P2
    $S1 = peek
    $S2 = read 2
    $P2 = getstdin
    $S3 = $P2.'readline_interactive'('> ')
    show($S0, $S1, $S2, $S3)
.end
