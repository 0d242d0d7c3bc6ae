# A write lands where reading stopped, not where the buffer did.
.loadlib 'io_ops'
.include 'helpers.pir'

.sub main :main
    $P0 = open 'f', 'rw'
    print $P0, 'abcdefghij'
    seek $P0, 0, 0
    $S0 = read $P0, 3
    print $P0, '##'
    $I0 = tell $P0
    $S1 = peek $P0
    seek $P0, 0, 2, 1
    $S2 = read $P0, 1
    seek $P0, -1, 2
    $S3 = readline $P0
    seek $P0, 0, 0
    $S4 = readline $P0
    close $P0
    show($S0, $I0, $S1, $S2, $S3, $S4)
.end
