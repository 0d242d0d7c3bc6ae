# Long strings are worked on in pieces, and no result shows where those end.

.sub main :main
    check(utf8:"\u0391\u03a3 e\u0301\u00dfa\"\x{1f600}\\ ")
    check(utf8:"o'\u03a3\u0301\u03a3 ")
    check("it is\t")
.end

.sub check
    .param string unit
    .local string long
    long = repeat unit, 6007
    $S0 = upcase unit
    $S1 = upcase long
    agree($S0, $S1)
    $S0 = downcase unit
    $S1 = downcase long
    agree($S0, $S1)
    $S0 = compose unit
    $S1 = compose long
    agree($S0, $S1)
    $S0 = escape unit
    $S1 = escape long
    agree($S0, $S1)

    $P0 = new 'ByteBuffer'
    $I0 = find_encoding 'utf16'
    $S0 = trans_encoding long, $I0
    $P0 = $S0
    $S1 = $P0.'get_string'('utf16')
    agree(unit, $S1)
    $P0 = long
    $S1 = $P0.'get_string'('utf8')
    agree(unit, $S1)

    $P0 = new 'Hash'
    $P0[long] = unit
    $S0 = freeze $P0
    $P0 = thaw $S0
    $S0 = $P0[$S1]
    agree($S0, long)
    say ''
.end

.sub agree
    .param string unit
    .param string long
    $S0 = repeat unit, 6007
    $I0 = iseq $S0, long
    print $I0
.end
