# Callees inherit `warningson`, and a warning says where it arose.
.include 'warnings.pasm'

.sub main :main
    warningson .PARROT_WARNINGS_UNDEF_FLAG
    careless()
    die 'stop'
.end

.sub careless
    $P0 = new 'Undef'
    $S0 = $P0
.end
