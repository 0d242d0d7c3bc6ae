.sub announce :load :anon
    say 'loaded'
.end

.sub prepare :init :anon
    say 'a library runs no :init sub'
.end

.sub from_library :main
    .return ('called')
.end
