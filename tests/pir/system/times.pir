# Times as text and as fields.
.loadlib 'sys_ops'
.sub main :main
    $S0 = gmtime 951782400
    print $S0
    $S0 = gmtime -1
    print $S0
    $P0 = decodetime 951786123
    $S0 = join ' ', $P0
    say $S0
    $P0 = decodelocaltime 962409600
    $I0 = $P0[5]
    say $I0
    $S0 = localtime 962409600
    $S0 = substr $S0, 20
    print $S0
    sleep 0
    $I0 = time
    $N0 = time
    $N1 = $I0
    $I0 = isge $N0, $N1
    say $I0
.end
