.include 'check.pir'

.sub main :main
    .const 'Sub' steps = 'steps'
    steps()
    steps.'reset'()
    steps()
    steps()
    steps.'autoreset'()
    steps()
    steps()
.end

.sub steps
    say 'start'
    .yield ()
    say 'middle'
    .yield ()
    say 'end'
.end
