# Strings that grow at the front from one original keep their own characters.

.sub main :main
    .local string text, other, expected
    text = repeat '.', 300
  again:
    other = concat 'xy', text
    text = concat 'ab', text
    if $I0 != 700 goto next
    text = concat utf8:"\u263a", text
  next:
    inc $I0
    if $I0 < 1000 goto again
    expected = repeat 'ab', 299
    expected .= utf8:"\u263a"
    $S0 = repeat 'ab', 701
    expected .= $S0
    $S0 = repeat '.', 300
    expected .= $S0
    $I0 = iseq text, expected
    say $I0
    $S0 = substr other, 0, 6
    say $S0

  in_place:
    text = concat 'c', text
    other = text . 'z'
    inc $I1
    if $I1 < 1000 goto in_place
    $S0 = repeat 'c', 1000
    $S0 .= expected
    $I0 = iseq text, $S0
    say $I0
    $S0 .= 'z'
    $I0 = iseq other, $S0
    say $I0
.end
