.sub first_init :init
    say 'first :init'
.end

.sub on_load :load
    say 'a program runs no :load sub'
.end

.sub main :main
    say 'the first :main'
.end

.sub after :postcomp
    say ':postcomp'
.end

.sub during :immediate
    say ':immediate'
.end

.sub second_init :tag('init') :main
    say 'second :init'
.end
