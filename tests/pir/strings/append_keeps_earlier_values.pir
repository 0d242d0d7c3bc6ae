# Strings that share a buffer never see what is appended to each other.

.sub main :main
    $S1 = repeat 'ab', 30
    $S1 .= 'c'
    $S2 = $S1 . 'left'
    $S3 = $S1 . 'right'
    $S4 = $S2 . utf8:"\u2603"
    $S2 .= '!'
    show($S1)
    show($S2)
    show($S3)
    show($S4)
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
