.include 'check.pir'

.sub main :main
    f(1)
    f(1, 2)
    f(1, 2, 3, 4.5, 'five')
.end

.sub f
    .param int a
    .param int b :optional
    .param int has_b :opt_flag
    .param pmc rest :slurpy
    $S0 = join ',', rest
    show(a, b, has_b, $S0)
.end
