.include 'interpinfo.pasm'

.sub main :main
    sweepoff
    $I0 = interpinfo .INTERPINFO_GC_MARK_RUNS
    sweep 1
    $I1 = interpinfo .INTERPINFO_GC_MARK_RUNS
    sweepon
    sweep 1
    $I2 = interpinfo .INTERPINFO_GC_MARK_RUNS
    $I3 = iseq $I0, $I1
    $I4 = isgt $I2, $I1
    say $I3
    say $I4
.end
