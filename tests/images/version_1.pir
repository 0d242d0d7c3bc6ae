# An image of version 1 opens. The file must never be replaced.

.macro refused(code)
    push_eh .$caught
    .code
    say 'allowed'
    goto .$done
  .label $caught:
    .get_results ($P99)
    say $P99
  .label $done:
    pop_eh
.endm

.sub main :main
    .local pmc all
    $P0 = new 'FileHandle'
    $P0.'encoding'('binary')
    $S0 = $P0.'readall'('version_1.image')
    all = thaw $S0
    show_keys(all)
    $I0 = all['int']
    say $I0
    $N0 = all['num']
    say $N0
    $S0 = all['string']
    $I0 = ord $S0
    say $I0
    $S0 = all[12]
    say $S0
    $P0 = all['scalars']
    show($P0)
    $P0 = all['arrays']
  next:
    $P1 = shift $P0
    $S0 = typeof $P1
    print $S0
    print ' '
    show($P1)
    $I0 = elements $P0
    if $I0 goto next
    $I0 = defined all['undef']
    say $I0
    $P0 = all['key']
    $I0 = all[$P0]
    say $I0
    $S0 = all['capture'; 'all'; 'capture'; 0]
    say $S0
    $P0 = all['by_pmc']
    $P1 = box 4
    $S0 = $P0[$P1]
    say $S0
    .refused({delete $P0[$P1]})
    $S0 = all['exception'; 'message']
    say $S0
    $I0 = all['exception'; 'type']
    say $I0
    $P0 = all['object']
    $S0 = typeof $P0
    say $S0
    show($P0)
    $P1 = getattribute $P0, 'owner'
    say $P1
    $P0 = all['sub']
    $P0()
.end

.sub show
    .param pmc items
    $S0 = join ',', items
    say $S0
.end

.sub show_keys
    .param pmc hash
    $P0 = iter hash
  next:
    unless $P0 goto done
    $S0 = shift $P0
    print $S0
    print ';'
    goto next
  done:
    say ''
.end

.sub greet
    say 'hello'
.end
