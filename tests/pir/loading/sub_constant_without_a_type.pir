.sub main :main
    .const '' later = 'later_id'
    later()
.end

.sub later :subid('later_id')
    say 'called'
.end
