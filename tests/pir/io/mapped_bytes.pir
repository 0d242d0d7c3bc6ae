# A mapping reads and writes its file, and refuses what would crash.
.include 'helpers.pir'

.sub main :main
    write_file('f', utf8:"a\u20acb")
    $P0 = new 'MappedByteArray'
    $P0.'open'('f', 'rw')
    $P0[0] = 65
    $I0 = elements $P0
    $I1 = $P0[4]
    $S0 = $P0.'get_utf8'(0, 2)
    $S1 = $P0.'get_string'(1, 2, 'binary')
    show($I0, $I1, $S0, $S1)
    refused($P0, 'get_utf8', 0, 4)
    $P0.'open'('f')
    push_eh read_only
    $P0[0] = 66
  read_only:
    .get_results ($P1)
    pop_eh
    say $P1
    write_file('f', '')
    refused($P0, 'get_utf8', 0, 1)
.end
