.sub main :main
    first()
    say 'back'
.end

.sub first
    .const 'Sub' $P0 = 'second'
    $I0 = get_label $P0
    jump $I0
.end

.sub second
    say 'second'
.end
