# A variable's name cannot hold an equals sign.
.sub main :main
    $P0 = new 'Env'
    $P0['a=b'] = 'c'
.end
