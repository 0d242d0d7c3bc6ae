.sub ping :load :anon
    say "ping starts"
    load_bytecode "pong.pbc"
    say "ping ends"
.end
