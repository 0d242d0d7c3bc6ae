.sub setup :immediate :anon :init
    $P0 = get_class 'Routine'
    unless null $P0 goto done
    $P0 = subclass 'Sub', 'Routine'
  done:
.end

.sub main :main
    $P0 = get_global 'special'
    $S0 = typeof $P0
    say $S0
    $P0()
.end

.sub special :instanceof('Routine')
    say 'called'
.end
