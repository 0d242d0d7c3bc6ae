# read counts characters, and a newline is found only on a whole unit.
.include 'helpers.pir'

.sub main :main
    $P0 = split ' ', 'utf8 utf16 ucs4'
  next:
    $S0 = shift $P0
    $P1 = new 'FileHandle'
    $P1.'encoding'($S0)
    $P1.'open'('f', 'w')
    print $P1, utf8:"\x{e9}\x{1d004}\x{a05}\x{100}z\nend"
    $I0 = $P1.'tell'()
    $P1.'close'()
    $P1.'open'('f', 'r')
    $S1 = $P1.'read'(2)
    $S2 = $P1.'readline'()
    $S3 = $P1.'readall'()
    show($S0, $I0, $S1, $S2, $S3)
    if $P0 goto next
.end
