# A String, and an instance of a subclass, still answer to the key of an HLL's own String class.
.sub setup :anon :init
    $P0 = subclass 'String', 'Text'
.end
.HLL 'other'
.sub main :main
    $P0 = newclass 'String'
    $P1 = new 'Text'
    $I0 = isa $P1, ['String']
    say $I0
    $P1 = box 'plain'
    $I0 = isa $P1, ['String']
    say $I0
    $P1 = new ['String']
    $P2 = typeof $P1
    $I0 = issame $P0, $P2
    say $I0
.end
