# An array converts what is stored to its element type.

.sub main :main
    $P0 = split ' ', 'Boolean Integer Float String PMC'
  next:
    unless $P0 goto done
    $S0 = shift $P0
    $S0 = concat 'Resizable', $S0
    $S0 .= 'Array'
    $P1 = new $S0
    $P1[0] = 7
    $P1[1] = 2.5
    $P1[2] = '0'
    $P2 = box '12'
    $P1[3] = $P2
    show($P1)
    $P2 = $P1[0]
    $S0 = typeof $P2
    say $S0
    say $P1
    goto next
  done:
.end

.sub show
    .param pmc items
    $S0 = join ',', items
    say $S0
.end
