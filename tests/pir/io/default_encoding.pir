# Input is UTF-8 by default. Bytes that are not stay unread.
.include 'helpers.pir'

.sub main :main
    write_file('f', binary:"\xc3\xa9\n\xff\n")
    $P0 = open_file('f', 'r')
    $S0 = $P0.'readline'()
    refused($P0, 'readline')
    $P0.'encoding'('binary')
    $S1 = $P0.'readline'()
    show($S0, $S1)
.end
