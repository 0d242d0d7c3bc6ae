.sub main :main
    $P0 = new ['Socket']
.end
