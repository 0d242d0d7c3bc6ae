# Runs the sub 'test' in a new, empty folder, and removes the folder afterwards.
.sub main :main
    .local pmc os, mktemp, remove
    .local string folder
    mktemp = new 'FileHandle'
    mktemp.'open'('mktemp -d', 'rp')
    folder = mktemp.'readline'()
    mktemp.'close'()
    folder = chopn folder, 1
    os = new 'OS'
    $S0 = os.'cwd'()
    os.'chdir'(folder)
    'test'()
    os.'chdir'($S0)
    remove = split ' ', 'rm -r'
    push remove, folder
    $I0 = spawnw remove
.end

.sub open_file
    .param string path
    .param string mode
    $P0 = new 'FileHandle'
    $P0.'open'(path, mode)
    .return ($P0)
.end

.sub write_file
    .param string path
    .param string text
    $P0 = open_file(path, 'w')
    print $P0, text
    $P0.'close'()
.end

# Prints its arguments on one line, escaped.
.sub show
    .param pmc values :slurpy
  next:
    unless values goto done
    $S0 = shift values
    $S0 = escape $S0
    print '['
    print $S0
    print ']'
    goto next
  done:
    say ''
.end

# Calls a method that must throw, and prints the message.
.sub refused
    .param pmc invocant
    .param string method
    .param pmc arguments :slurpy
    push_eh caught
    invocant.method(arguments :flat)
    say 'not refused'
    .return ()
  caught:
    .get_results ($P0)
    pop_eh
    say $P0
.end
