# read_bytes and write_bytes ignore the encoding.
.include 'helpers.pir'

.sub main :main
    $P0 = new 'ByteBuffer'
    $P0 = binary:"\xff\x00\xfeabc"
    $P1 = open_file('f', 'rw')
    $P1.'encoding'('utf16')
    $P1.'write_bytes'($P0, 4)
    $P1.'seek'(0, 1)
    $P0 = $P1.'read_bytes'(9)
    $I0 = elements $P0
    $I1 = $P0[1]
    show($I0, $I1)
.end
