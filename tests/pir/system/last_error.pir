# err gives the last failure of the system.
.loadlib 'sys_ops'
.sub main :main
    $P0 = new 'FileHandle'
    push_eh failed
    $P0.'open'('/no/such/file')
  failed:
    pop_eh
    $I0 = err
    $S0 = err
    $S1 = err 13
    say $I0
    say $S0
    say $S1
.end
