# Closing a handle from fdopen leaves the descriptor open.
.loadlib 'io_ops'
.include 'helpers.pir'

.sub main :main
    $P0 = open 'f', 'w'
    $I0 = $P0.'get_fd'()
    $P1 = fdopen $I0, 'w'
    print $P1, 'a'
    close $P1
    print $P0, 'b'
    close $P0
    $S0 = $P0.'readall'('f')
    $P1 = fdopen 1, 'w'
    print $P1, $S0
    close $P1
    say 'c'
.end
