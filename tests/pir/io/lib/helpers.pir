# Subs that the I/O tests share.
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
