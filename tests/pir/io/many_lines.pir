# Lines survive the buffer being written and refilled.
.include 'helpers.pir'

.sub main :main
    $P0 = open_file('f', 'w')
    $I0 = 0
  write:
    print $P0, $I0
    print $P0, "\n"
    inc $I0
    if $I0 < 10000 goto write
    $P0.'close'()
    $P0.'open'('f', 'r')
    $I1 = 0
  read:
    $S0 = $P0.'readline'()
    $I0 = $S0
    $I1 += $I0
    if $S0 != '' goto read
    say $I1
.end
