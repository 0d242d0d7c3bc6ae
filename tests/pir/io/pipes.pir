# A pipe runs a shell command, whose output keeps its place among ours.
.sub main :main
    say 'before'
    $P0 = new 'FileHandle'
    $P0.'open'('tr a-z A-Z', 'wp')
    print $P0, "piped\n"
    $P0.'close'()
    $P0.'open'('echo one; echo two; exit 3', 'rp')
    $S0 = $P0.'readline'()
    print $S0
    $S0 = $P0.'readall'()
    print $S0
    $P0.'close'()
    $I0 = $P0.'exit_status'()
    say $I0
.end
