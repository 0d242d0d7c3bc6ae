.sub register :load :anon
    $P0 = box "the tiny compiler"
    compreg "tiny", $P0
    say "registered"
.end
