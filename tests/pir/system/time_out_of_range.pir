# A time whose year does not fit is refused.
.loadlib 'sys_ops'
.sub main :main
    $S0 = gmtime 9223372036854775807
.end
