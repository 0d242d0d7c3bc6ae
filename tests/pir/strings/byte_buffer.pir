# Bytes convert to and from strings in any encoding.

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
    $P0 = new 'ByteBuffer'
    $P0 = utf8:"a\xe9\u2603"
    $I0 = elements $P0
    say $I0
    $I0 = $P0[1]
    say $I0
    $I0 = $P0[99]
    say $I0
    $S0 = $P0.'get_string'('binary')
    show($S0)
    $S0 = $P0.'get_chars'(1, 2, 'utf8')
    show($S0)
    .refused({$S0 = $P0.'get_chars'(1, 3, 'utf8')})
    .refused({$S0 = $P0.'get_string'('ascii')})
    $P0 = 5
    .refused({$S0 = $P0.'get_string'('utf8')})
    $P0[3] = 65
    .refused({$S0 = $P0.'get_string'('utf8')})
    $P0 = utf16:"\x{1f99c}"
    push $P0, 33
    push $P0, 0
    $S0 = $P0.'get_string_as'(utf16:"")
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
