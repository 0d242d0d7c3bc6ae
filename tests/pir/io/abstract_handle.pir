# Handle is only a parent.
.sub main :main
    $P0 = new 'Handle'
.end
