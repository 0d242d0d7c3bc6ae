.sub announce :load :anon
    say "part of tiny"
.end
