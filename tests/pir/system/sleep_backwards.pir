# A negative wait is refused.
.sub main :main
    sleep -0.5
.end
