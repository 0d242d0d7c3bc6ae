# Calls, exceptions, closures and run-time compilation for N seconds. It prints its resident
# memory, as Linux reports it, twenty times.

.sub main :main
    .param pmc argv
    .local num seconds, started, now, next_report
    .local int turn
    seconds = argv[1]
    started = time
  again:
    compile_and_call(turn)
    call_closures(turn)
    inc turn
    now = time
    now -= started
    if now < next_report goto again
    report(now, turn)
    $N0 = seconds / 20.0
    next_report += $N0
    if now < seconds goto again
.end

# Each module has a signature that no other has had, and some get hot.
.sub compile_and_call
    .param int turn
    $P0 = new 'StringBuilder'
    $P0.'append_format'(<<'SOURCE', turn)
.sub made :anon
    .param int turns
    .const 'Sub' twice = 'twice'
  again:
    $I0 = twice('name%0' => turns)
    dec turns
    if turns > 0 goto again
    .return ($I0)
.end
.sub twice :anon
    .param int number :named('name%0')
    number *= 2
    .return (number)
.end
SOURCE
    $S0 = $P0
    $P0 = compreg 'PIR'
    $P0 = $P0($S0)
    $P0 = $P0.'first_sub_in_const_table'()
    $I0 = turn % 500
    $I0 *= $I0
    $I0 /= 10
    $P0($I0)
.end

.sub call_closures
    .param pmc turn
    .lex 'turn', turn
    .const 'Sub' thrower = 'thrower'
  again:
    $P0 = newclosure thrower
    push_eh caught
    $P0($I0)
  caught:
    .get_results ($P1)
    pop_eh
    $P2 = $P1.'backtrace'()
    inc $I0
    if $I0 < 20 goto again
.end

.sub thrower :outer('call_closures')
    .param pmc rest :slurpy
    $P0 = find_lex 'turn'
    die $P0
.end

.sub report
    .param int seconds
    .param int turn
    $P0 = new 'FileHandle'
    $S0 = $P0.'readall'('/proc/self/status')
    $I0 = index $S0, 'VmRSS'
    $I1 = index $S0, "\n", $I0
    $I1 -= $I0
    $S0 = substr $S0, $I0, $I1
    print seconds
    print " s\t"
    print turn
    print " turns\t"
    say $S0
.end
