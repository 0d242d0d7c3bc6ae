# Mixed encodings make one that holds both parts.

.sub main :main
    both("a", utf8:"b")
    both(utf8:"\xe9", "c")
    both("d", iso-8859-1:"\xe9")
    both(binary:"\xff", "e")
    both(iso-8859-1:"\xfc", utf8:"\u2603")
    both(ucs2:"f", "g")
    both(ucs4:"h", utf16:"i")
    both(ucs2:"j", "")
    both(utf8:"", utf16:"")
.end

.sub both
    .param string a
    .param string b
    $S0 = concat a, b
    show($S0)
.end

.sub show
    .param string text
    $I0 = encoding text
    $S0 = encodingname $I0
    $S1 = escape text
    print $S0
    print ':'
    say $S1
.end
