# Case, classes, composition and names beyond Latin-1.

.include 'cclass.pasm'

.sub main :main
    $S0 = upcase utf8:"stra\xdfe \u03b1"
    show($S0)
    $S0 = downcase utf8:"\u039f\u03a3"
    show($S0)
    $S0 = titlecase utf8:"\u01c6ep d'\xc9TE"
    show($S0)
    $S0 = foldcase utf8:"Ma\xdf"
    show($S0)
    $S0 = compose utf8:"e\u0301"
    show($S0)
    $S0 = upcase iso-8859-1:"\xe9\xff"
    show($S0)
    $S1 = utf8:"\u0416\u0663\u2003\u2014"
    $I0 = find_not_cclass .CCLASS_UPPERCASE, $S1, 0, 4
    say $I0
    $I0 = find_not_cclass .CCLASS_WORD, $S1, 0, 4
    say $I0
    $I0 = find_cclass .CCLASS_PUNCTUATION, $S1, 0, 4
    say $I0
    $I0 = find_codepoint 'SNOWMAN'
    say $I0
    $I0 = find_codepoint 'FORM FEED (FF)'
    say $I0
    $I0 = find_codepoint 'NO SUCH SIGN'
    say $I0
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
