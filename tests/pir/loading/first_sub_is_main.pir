.sub first :init
    say 'first'
.end

.sub second
    say 'second'
.end
