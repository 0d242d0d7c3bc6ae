.sub main :main
    $S0 = ''
    $I0 = 0
    $I2 = 0
  grow:
    $S1 = $S0
    $S0 .= utf8:"a\u00e9\u263a\x{1F600}"
    $I1 = bytelength $S0
    $I2 += $I1
    $I1 = bytelength $S1
    $I2 -= $I1
    inc $I0
    if $I0 < 100 goto grow
    say $I2

    $I0 = find_encoding 'utf16'
    $S1 = trans_encoding $S0, $I0
    $I1 = bytelength $S1
    say $I1
    $S1 = substr $S0, 0, 199
    $I1 = bytelength $S1
    say $I1
    sweep 1
    $I1 = bytelength $S0
    say $I1
.end
