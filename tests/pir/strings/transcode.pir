# Changing the encoding keeps the characters, or throws.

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
    $S1 = utf8:"\a\v\"\\\e\xe9"
    $I1 = find_encoding 'ucs4'
    $S0 = trans_encoding $S1, $I1
    show($S0)
    $I0 = bytelength $S0
    say $I0
    $I1 = find_encoding 'iso-8859-1'
    $S0 = trans_encoding $S1, $I1
    show($S0)
    $S0 = upcase $S0
    show($S0)
    $I1 = find_encoding 'ascii'
    .refused({$S0 = trans_encoding $S1, $I1})
    $S1 = 'morse'
    .refused({$I0 = find_encoding $S1})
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
