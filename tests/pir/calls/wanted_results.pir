.sub main :main
    count()
    ($I0, $S0, $P0 :slurpy) = count()
.end

.sub count
    $P0 = result_info
    $S0 = join ',', $P0
    say $S0
.end
