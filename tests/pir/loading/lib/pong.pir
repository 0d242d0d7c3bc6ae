.sub pong :load :anon
    load_bytecode "ping.pbc"
    say "pong"
.end
