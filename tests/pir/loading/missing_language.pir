.sub main :main
    load_language "absent"
.end
