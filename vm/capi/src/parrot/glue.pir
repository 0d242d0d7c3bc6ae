# The functions of Parrot's embedding API that are ops. A string for the host is returned boxed.

.include 'iglobals.pasm'
.include 'libpaths.pasm'
.namespace ['Conure'; 'ParrotApi']

# Interpreters

.sub 'interpreter'
    $P0 = getinterp
    .return ($P0)
.end

.sub 'exception'
    .param string message
    $P0 = new 'Exception'
    $P0 = message
    .return ($P0)
.end

.sub 'toggle_gc'
    .param int is_on
    if is_on goto on
    sweepoff
    .return ()
  on:
    sweepon
.end

.sub 'set_executable'
    .param string name
    $P0 = getinterp
    $P0 = $P0[.IGLOBALS_EXECUTABLE]
    $P0 = name
.end

.sub 'set_configuration'
    .param pmc hash
    $P0 = getinterp
    $P0 = $P0[.IGLOBALS_CONFIG_HASH]
    copy $P0, hash
.end

.sub 'prefix'
    $P0 = getinterp
    $P0 = $P0[.IGLOBALS_CONFIG_HASH]
    $S0 = $P0['prefix']
    $P0 = box $S0
    .return ($P0)
.end

.sub 'add_dynext_path'
    .param string folder
    $P0 = getinterp
    $P0 = $P0[.IGLOBALS_LIB_PATHS]
    $P0 = $P0[.PARROT_LIB_PATH_DYNEXT]
    unshift $P0, folder
.end

.sub 'set_standard_handle'
    .param pmc handle
    .param int number
    if number < 0 goto unknown
    if number > 2 goto unknown
    $P0 = split ' ', 'stdin_handle stdout_handle stderr_handle'
    $S0 = $P0[number]
    $P0 = getinterp
    $P1 = $P0.$S0()
    $P0.$S0(handle)
    .return ($P1)
  unknown:
    die 'a standard handle is 0, 1 or 2'
.end

.sub 'load_language'
    .param string language
    load_language language
.end

.sub 'get_compiler'
    .param string language
    $P0 = compreg language
    .return ($P0)
.end

.sub 'set_compiler'
    .param string language
    .param pmc compiler
    compreg language, compiler
.end

# Bytecode

.sub 'compile_file'
    .param pmc compiler
    .param string path
    .tailcall compiler.'compile_file'(path)
.end

.sub 'preprocess_file'
    .param pmc compiler
    .param string path
    compiler.'preprocess'(path)
.end

.sub 'read_bytecode'
    .param string path
    $P0 = new 'PackfileView'
    $P0.'read_from_file'(path)
    .return ($P0)
.end

.sub 'deserialize_bytecode'
    .param string image
    $P0 = new 'PackfileView'
    $P0.'deserialize'(image)
    .return ($P0)
.end

.sub 'serialize_bytecode'
    .param pmc bytecode
    $P0 = bytecode.'serialize'()
    .return ($P0)
.end

.sub 'write_bytecode'
    .param pmc bytecode
    .param string path
    bytecode.'write_to_file'(path)
.end

.sub 'ready'
    .param pmc bytecode
    $I0 = bytecode.'is_initialized'('init')
    if $I0 goto done
    bytecode.'mark_initialized'('init')
    $P0 = bytecode.'subs_by_tag'('init')
    $P0 = iter $P0
  next:
    unless $P0 goto done
    $P1 = shift $P0
    $P1()
    goto next
  done:
    .tailcall bytecode.'main_sub'()
.end

.sub 'run'
    .param pmc bytecode
    .param pmc arguments
    $P0 = getinterp
    $P0 = $P0[.IGLOBALS_ARGV_LIST]
    if null arguments goto start
    copy $P0, arguments
  start:
    $P1 = 'ready'(bytecode)
    .tailcall $P1($P0)
.end

# Strings

.sub 'text'
    .param string text
    .return (text)
.end

.sub 'bytes'
    .param string text
    $P0 = new 'ByteBuffer'
    $P0 = text
    .tailcall $P0.'get_string'('binary')
.end

.sub 'decode'
    .param string bytes
    .param string encoding
    $P0 = new 'ByteBuffer'
    $P0 = bytes
    $P0 = $P0.'get_string'(encoding)
    .return ($P0)
.end

.sub 'byte_length'
    .param string text
    $I0 = bytelength text
    .return ($I0)
.end

# PMCs

.sub 'get_class'
    .param pmc key
    $P0 = get_class key
    .return ($P0)
.end

.sub 'get_integer'
    .param int value
    .return (value)
.end

.sub 'get_number'
    .param num value
    .return (value)
.end

.sub 'get_string'
    .param string value
    $P0 = box value
    .return ($P0)
.end

.sub 'set_string'
    .param pmc this
    .param string value
    this = value
.end

.sub 'get_keyed'
    .param pmc this
    .param pmc key
    $P0 = this[key]
    .return ($P0)
.end

.sub 'get_keyed_int'
    .param pmc this
    .param int key
    $P0 = this[key]
    .return ($P0)
.end

.sub 'get_keyed_string'
    .param pmc this
    .param string key
    $P0 = this[key]
    .return ($P0)
.end

.sub 'set_keyed'
    .param pmc this
    .param pmc key
    .param pmc value
    this[key] = value
.end

.sub 'set_keyed_int'
    .param pmc this
    .param int key
    .param pmc value
    this[key] = value
.end

.sub 'set_keyed_string'
    .param pmc this
    .param string key
    .param pmc value
    this[key] = value
.end

.sub 'push'
    .param pmc this
    .param pmc item
    push this, item
.end

.sub 'find_method'
    .param pmc this
    .param string name
    $P0 = find_method this, name
    .return ($P0)
.end

.sub 'freeze'
    .param pmc this
    $S0 = freeze this
    $P0 = box $S0
    .return ($P0)
.end

.sub 'thaw'
    .param string image
    $P0 = thaw image
    .return ($P0)
.end

# Calls

.sub 'capture'
    .param pmc call :call_sig
    .return (call)
.end

.sub 'replace'
    .param pmc call
    .param pmc values
    copy call, values
.end

.sub 'reset'
    .param pmc call
    null $P0
    morph call, $P0
.end
