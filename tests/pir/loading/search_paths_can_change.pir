.include 'iglobals.pasm'
.include 'libpaths.pasm'

.sub main :main
    $P0 = getinterp
    $P0 = $P0[.IGLOBALS_LIB_PATHS]
    $P0 = $P0[.PARROT_LIB_PATH_LIBRARY]
    $S0 = $P0[0]
    $S0 .= '/tiny/library'
    push $P0, $S0
    load_bytecode 'part.pbc'
.end
