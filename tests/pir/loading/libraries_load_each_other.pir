.sub main :main
    load_bytecode "ping.pbc"
.end
