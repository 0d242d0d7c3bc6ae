# One include may gather constants from several definitions.
.include 'except_types.pasm'
.include 'call_bits.pasm'
.include 'cclass.pasm'

.sub main :main
    say .EXCEPTION_LIBRARY_ERROR
    say .EXCEPTION_TYPE_ALL_MASK
    say .PARROT_ARG_SLURPY_ARRAY
    say .CCLASS_NUMERIC
.end
