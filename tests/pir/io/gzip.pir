# A gzip file is valid after each flush, and strings survive compression.
.loadlib 'gziphandle'
.include 'helpers.pir'

.sub main :main
    $P0 = new 'GzipHandle'
    $P0.'open'('f.gz', 'wb')
    $P0.'puts'("one\n")
    $I0 = spawnw 'gzip -dc f.gz'
    $P0.'print'(2)
    $P0.'close'()
    $P0.'open'('f.gz')
    $S0 = $P0.'read'(99)
    $I0 = $P0.'eof'()
    $I1 = $P0.'crc32'(0, '1234')
    $I1 = $P0.'crc32'($I1, '56789')
    $S1 = $P0.'compress'('message')
    $S2 = $P0.'uncompress'($S1)
    show($S0, $I0, $I1, $S2)
    $S1 = chopn $S1, 6
    push_eh cut_short
    $P0.'uncompress'($S1)
    say 'not refused'
  cut_short:
    pop_eh
.end
