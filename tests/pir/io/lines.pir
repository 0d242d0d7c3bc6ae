# A file is at its end only once a read has given nothing.
.include 'helpers.pir'

.sub main :main
    write_file('f', "one\n\nlast")
    $P0 = open_file('f', 'r')
  next:
    $S0 = $P0.'readline'()
    $I0 = $P0.'eof'()
    show($S0, $I0)
    if $P0 goto next
    $P0.'seek'(0, 1)
    $I0 = $P0.'eof'()
    $S0 = $P0.'readall'()
    show($I0, $S0)
.end
