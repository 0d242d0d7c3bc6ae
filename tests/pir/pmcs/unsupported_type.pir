.sub main :main
    $P0 = new 'Timer'
.end
