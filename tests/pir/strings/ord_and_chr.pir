# Characters and code points.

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
    $S1 = utf16:"a\x{1f99c}z"
    $I0 = length $S1
    say $I0
    $I0 = bytelength $S1
    say $I0
    $I0 = ord $S1
    say $I0
    $I0 = ord $S1, 1
    say $I0
    $I0 = ord $S1, -1
    say $I0
    $S0 = chr 65
    show($S0)
    $S0 = chr 233
    show($S0)
    $S0 = chr 9731
    show($S0)
    .refused({$I0 = ord $S1, 3})
    .refused({$I0 = ord $S1, -4})
    $I1 = 0xD800
    .refused({$S0 = chr $I1})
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
