# A builder takes pieces and filled-in templates.

.sub main :main
    $P0 = new 'StringBuilder'
    push $P0, 'one'
    $S1 = $P0
    push $P0, 32
    $P0 .= utf8:"\u2603"
    $P0.'append_format'(' %1 %0 [%,] %n %% %z %', 'x', 2, 'n' => 'named')
    show($P0)
    say $S1
    $I0 = $P0.'get_string_length'()
    say $I0
    $S0 = substr $P0, 1, 2
    say $S0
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
