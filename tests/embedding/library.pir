# What the hosts in this folder call.

.sub define :load :anon
    $P0 = newclass ['Geometry'; 'Point']
    addattribute $P0, 'x'
.end

.sub main :main
    .param pmc argv
    $S0 = join ' ', argv
    say $S0
.end

.sub add
    .param int a
    .param int b
    $I0 = a + b
    .return ($I0)
.end

.sub reverse
    .param int i
    .param num n
    .param string s
    .param pmc p
    .return (p, s, n, i)
.end

.sub swap
    .param string a
    .param string b
    .return (b, a)
.end

.sub length
    .param string text
    $I0 = length text
    .return ($I0)
.end

.sub echo
    .param pmc values :slurpy
    .param pmc named :slurpy :named
    .return (values :flat, named :flat :named)
.end

.sub area
    .param int width :named('width')
    .param int height :named('height') :optional
    .param int has_height :opt_flag
    if has_height goto known
    height = width
  known:
    $I0 = width * height
    .return ($I0)
.end

.sub count_to
    .param int last
    $I0 = 1
  next:
    if $I0 == last goto done
    .yield ($I0)
    inc $I0
    goto next
  done:
    .return ($I0)
.end

.sub fail
    .param int payload
    raise(payload)
.end

.sub raise
    .param pmc payload
    $P0 = new 'Exception'
    $P0['message'] = 'it failed'
    $P0['payload'] = payload
    throw $P0
.end

.sub leave
    .param int status
    exit status
.end

.sub speak
    .param string text
    print text
    $P0 = getstderr
    print $P0, '!'
.end

.sub read_file
    .param string path
    $P0 = new 'FileHandle'
    $S0 = $P0.'readall'(path)
    .return ($S0)
.end

.sub require
    .param string name
    load_bytecode name
.end

# Gives the result of `function(argument)`, or the message and payload of what it throws.
.sub attempt
    .param pmc function
    .param int argument
    push_eh caught
    $S0 = function(argument)
    .return ($S0)
  caught:
    .get_results ($P0)
    $S0 = $P0['message']
    $P1 = $P0['payload']
    .return ($S0, $P1)
.end

.sub descend
    .param int depth
    unless depth goto bottom
    dec depth
    depth = host_descend(depth)
    inc depth
  bottom:
    .return (depth)
.end

.sub churn
    .param int count
  next:
    $P0 = new 'ResizablePMCArray'
    $S0 = count
    push $P0, $S0
    dec count
    if count goto next
.end

.sub use_describe
    $P0 = split ',', 'b,c'
    ($S0, $I0, $I1) = describe('a', $P0 :flat, 'scale' => 10)
    ($S1, $I2, $I3) = describe('z')
    .return ($S0, $I0, $I1, $S1, $I2, $I3)
.end

.namespace ['Geometry'; 'Point']

.sub moved :method
    .param int step
    $P0 = getattribute self, 'x'
    $I0 = $P0
    $I0 += step
    .return ($I0)
.end

.sub get_string :vtable :method
    .return ('a point')
.end
