# Splitting keeps empty pieces, and joining takes any array.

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
    $P0 = split ', ', 'a, , b, '
    $S0 = join '|', $P0
    say $S0
    $P0 = split '', utf8:"x\u2603y"
    $S0 = join '-', $P0
    show($S0)
    $P0 = split ',', ''
    $I0 = elements $P0
    say $I0
    $P0 = new 'ResizablePMCArray'
    push $P0, 1
    push $P0, 2.5
    push $P0, 'three'
    $S0 = join '+', $P0
    say $S0
    $S0 = repeat 'abc', 5
    say $S0
    $I1 = -1
    .refused({$S0 = repeat 'abc', $I1})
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
