# Strings of one character keep their encoding, and compare by their characters.

.sub main :main
    scan('a b')
    scan(iso-8859-1:"a \xe9")
    scan(utf8:"a\u0120\u0161")
.end

.sub scan
    .param string text
    .local int turn, spaces, same
  again:
    $I0 = turn % 3
    $S0 = substr text, $I0, 1
    $I1 = iseq $S0, ' '
    spaces += $I1
    $I1 = ord text, $I0
    $S1 = chr $I1
    if $S0 != $S1 goto next
    inc same
  next:
    inc turn
    if turn < 30 goto again
    $I0 = encoding $S0
    $S0 = encodingname $I0
    print spaces
    print ' '
    print same
    print ' '
    say $S0
.end
