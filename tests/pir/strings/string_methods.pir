# The methods of String.

.macro refused(statement)
    push_eh .$caught
    .statement
    say 'accepted'
    goto .$done
  .label $caught:
    .get_results ($P9)
    say $P9
  .label $done:
    pop_eh
.endm

.sub main :main
    $P0 = box 'a-b-c'
    $P0.'replace'('-', '::')
    say $P0
    $I0 = $P0.'reverse_index'('::', 3)
    say $I0
    $P0.'reverse'()
    say $P0
    $I0 = $P0.'is_integer'('-12')
    say $I0
    $I0 = $P0.'is_integer'('1.2')
    say $I0
    $P1 = new 'FixedIntegerArray', 256
    $P1[97] = 111
    $P1[98] = 0
    $P1[110] = 109
    $S0 = $P0.'trans'('banana', $P1)
    say $S0
    $P0 = 'Ff'
    $I0 = $P0.'to_int'(16)
    say $I0
    .refused({$I0 = $P0.'to_int'(10)})
    $P0 = 'a\tb\u2603'
    $S0 = $P0.'unescape'('utf8')
    show($S0)
    .refused({$S0 = $P0.'unescape'('ascii')})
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
