# What a forgotten handle was given reaches its file.
.include 'helpers.pir'

.sub main :main
    $P0 = open_file('f', 'w')
    print $P0, 'kept'
    $P0 = new 'FileHandle'
    sweep 1
    $S0 = $P0.'readall'('f')
    show($S0)
.end
