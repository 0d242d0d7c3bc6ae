.sub add
    .param int a
    .param int b
    $I0 = a + b
    .return ($I0)
.end

.sub join
    .param string a
    .param string b
    $S0 = a . b
    .return ($S0)
.end

.sub call_host
    .param int n
    .local int i, sum
    i = 0
    sum = 0
  next:
    if i >= n goto done
    $I0 = i & 7
    sum = host_add(sum, $I0)
    inc i
    goto next
  done:
    .return (sum)
.end

.sub new_adder
    $P0 = newclass 'Adder'
    addattribute $P0, 'step'
    $P1 = new $P0
    $P2 = box 3
    setattribute $P1, 'step', $P2
    .return ($P1)
.end

.namespace ['Adder']

.sub advance :method
    .param int from
    $P0 = getattribute self, 'step'
    $I0 = $P0
    $I0 += from
    .return ($I0)
.end
