# The program around each row of cases.txt, and the subs that rows may call.

.loadlib 'bit_ops'
.loadlib 'io_ops'
.loadlib 'math_ops'
.loadlib 'obscure_ops'
.loadlib 'trans_ops'

.sub main :main
    .param pmc argv
    .local int n, i, k, total
    .local num x
    .local string s, t, u
    .local pmc p, q, r, lexical
    .lex 'lexical', lexical
    n = argv[1]
    total = 0
    k = 0
    x = 0.0
    # BEFORE
    i = 0
  step:
    # STEP
    total += k
    inc i
    if i < n goto step
    # AFTER
    total += k
    say total
.end

.sub filled
    .param string type
    .param int count
    $P0 = new type
    $I0 = 0
  next:
    $I1 = $I0 * 7919
    $I1 %= 10007
    $P0[$I0] = $I1
    inc $I0
    if $I0 < count goto next
    .return ($P0)
.end

.sub point
    $P0 = newclass 'Point'
    addattribute $P0, 'x'
    $P1 = new $P0
    $P2 = box 1
    setattribute $P1, 'x', $P2
    .return ($P1)
.end

.sub assemble
    .param pmc source
    $S0 = source
    $P0 = compreg 'PIR'
    $P1 = $P0($S0)
    $P2 = get_global 'made'
    .tailcall $P2()
.end

.sub plain
    .param int a
    .return (a)
.end

.sub tail
    .param int a
    .tailcall plain(a)
.end

.sub named
    .param int a :named('a')
    .param int b :named('b') :optional
    .return (a)
.end

.sub slurpy
    .param pmc rest :slurpy
    .param pmc options :slurpy :named
    $I0 = elements rest
    .return ($I0)
.end

.sub deep
    .param int depth
    unless depth goto bottom
    dec depth
    depth = deep(depth)
    inc depth
  bottom:
    .return (depth)
.end

.sub inner :outer(main)
    $P0 = find_lex 'lexical'
    .return ($P0)
.end

.sub dynamic
    $P0 = find_dynamic_lex 'lexical'
    .return ($P0)
.end

.sub generator
  again:
    .yield (1)
    goto again
.end

.sub fail
    die 'failed'
.end

.sub descending
    .param int a
    .param int b
    $I0 = cmp b, a
    .return ($I0)
.end

.sub several :multi(Integer)
    .param pmc a
    .return (1)
.end

.sub several :multi(String)
    .param pmc a
    .return (2)
.end

.namespace ['Point']

.sub size :method
    .return (2)
.end

.sub get_integer :vtable
    .return (3)
.end
