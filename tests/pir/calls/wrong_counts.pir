# A wrong count of arguments is an error until `errorsoff`, which callees inherit.
.include 'check.pir'
.include 'errors.pasm'

.sub main :main
    .refused({ two(1) })
    .refused({ two(1, 2, 3) })
    .refused({ two(1, 2, 'x' => 3) })
    lenient()
    .refused({ two(1) })
.end

.sub lenient
    errorsoff .PARROT_ERRORS_PARAM_COUNT_FLAG
    relay()
.end

.sub relay
    two(1, 2, 3)
.end

.sub two
    .param int a
    .param int b
    show(a, b)
.end
