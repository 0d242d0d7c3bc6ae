# Only a handle can be printed to.
.sub main :main
    $P0 = box 1
    print $P0, 'text'
.end
