.sub main :main
    newclass $P0, 'Cat'
    newclass $P0, 'Dog'
    newclass $P0, ['Dog'; 'Puppy']
    .local pmc key, part, name, number
    key = new 'Key'
    key = 'Cat'
    show(key)
    key = 'Dog'
    show(key)
    part = new 'Key'
    part = 'Puppy'
    push key, part
    show(key)

    name = box 'Cat'
    show(name)
    name = 'Dog'
    show(name)

    number = box 1
    key = new 'Key'
    key = 'Integer'
    $I0 = isa number, key
    say $I0
    key = 'String'
    $I0 = isa number, key
    say $I0
.end

.sub show
    .param pmc name
    $P0 = get_class name
    $S0 = $P0
    say $S0
.end
