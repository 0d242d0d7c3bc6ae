//! The statements of each topic, as templates.

use super::Generator;
use super::scope::Sort;

#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Ints,
    Nums,
    Strings,
    Boxes,
    Arrays,
    Hashes,
    Objects,
    Lexicals,
    Output,
    Control,
    Calls,
    Handlers,
    Continuations,
    Rebinding,
}

impl Topic {
    /// Boxes are here twice, to be likelier.
    pub const ALL: &[Topic] = {
        use Topic::*;
        &[
            Ints,
            Nums,
            Strings,
            Boxes,
            Boxes,
            Arrays,
            Hashes,
            Objects,
            Lexicals,
            Control,
            Handlers,
            Continuations,
            Rebinding,
        ]
    };
}

const INTS: &[&str] = &[
    "@I = @I {+|-|*} @i",
    "@I = @i {+|-|*} @I",
    "@I {+|-|*}= @i",
    "{inc|dec|neg|abs|not} @I",
    "{neg|abs|not|bnot} @I, @I",
    "{div|mod|fdiv|cmod} @I, @I, {2|3|7|-1|-5|16|1000|@ki|@I}",
    "{band|bor|bxor|shl|shr|lsr|and|or|xor} @I, @I, @i",
    "{islt|isle|iseq|isne|isgt|isge|cmp} @I, @I, @i",
    "@I = @i",
    "@T1 = @I1 ; @I1 = @I2 ; @I2 = @T1",
    "@I = @V",
];

const NUMS: &[&str] = &[
    "@N = @N {+|-|*} @n",
    "@N = @n {+|-|*} @N",
    "@N {+|-|*}= @n",
    "{div|mod|fdiv|cmod} @N, @N, {2.0|-0.75|3.0|@n}",
    "{inc|dec|neg|abs|floor|ceil} @N",
    "{sqrt|abs|neg|floor|ceil|sin} @N, @N",
    "{floor|ceil} @I, @N",
    "{islt|isle|iseq|isne|isgt|isge|cmp} @I, @N, @n",
    "{if|unless} @N {<|<=|==|!=|>|>=} @n goto @L1 ; @X ; @L1:",
    "@N = {@v|@i|@n|'NaN'|'Inf'}",
    "@I = @N",
];

const STRINGS: &[&str] = &[
    "@U1 = concat @S, @s ; @S = substr @U1, 0, 30",
    "@U1 = @C ; @S .= @U1",
    "@S .= @ks",
    "@S = @v",
    "@I = length @S",
    "@T1 = @C % 3 ; @U1 = @S . 'xyz' ; {@I = ord @U1, @T1|@S = substr @U1, @T1, {1|2}}",
    "@I = index @S, @s",
    "@T1 = @C % 3 ; @I = is_cclass {2|8|32|8192|@I}, @S, @T1",
    "@T1 = @I & {127|1023} ; @S = chr @T1",
    "@S = {upcase|downcase} @S",
    "{islt|iseq|isne|isge|cmp} @I, @S, @s",
    "{if|unless} @S {<|==|!=} @s goto @L1 ; @X ; @L1:",
    "{@I|@N} = @S",
];

const BOXES: &[&str] = &[
    "@B = box {@i|@i|@n|@s}",
    "@B1 = new '{Integer|Integer|Float|String}' ; @B1 = {@i|@i|@n}",
    "@B = @B",
    "@B = {@i|@i|@v}",
    "@V = @B",
    "@B = @B {+|-} {@B|@B|@i|@kn}",
    "@B = @B {+|-} {1|2}",
    "@B = @B * {2|-1|3|@i|@kn}",
    "@P1 = @B * @B ; @B = @P1 % 1000003",
    "{div|mod|fdiv} @B, @B, {2|-3|7|1.5|@i|@B}",
    "@B {+|-}= {@B|@i|@kn}",
    "@B *= {2|-1|0.5}",
    "{inc|dec|neg|abs} @B",
    "@B = {neg|abs|clone} @B",
    "{assign|assign|copy} @B, @B",
    "{islt|isle|iseq|isne|isgt|cmp|issame} @I, @B, @B",
    "{if|unless} @B {<|<=|==|!=|>|>=} {@B|@i|@i|@kn} goto @L1 ; @X ; @L1:",
    "{eq_addr|ne_addr} @B, @B, @L1 ; @X ; @L1:",
    "@U1 = typeof @B ; say @U1",
    "@I = {istrue|isfalse|isnull|defined} @B",
    "@I = isa @B, '{Integer|Float}'",
    "{@B = get_hll_global 'shared'|set_hll_global 'shared', @B}",
];

const ARRAYS: &[&str] = &[
    "@T1 = @i & 3 ; @A[@T1] = @v",
    "@T1 = @i & 3 ; @V = @A[@T1]",
    "@A[{0|1|3|-1}] = @v",
    "@V = @A[{0|1|2|3|-1|-4}]",
    "@T1 = @C % 7 ; {@I|@N} = @A[@T1]",
    "@T1 = @C % 6 ; @A[@T1] = @i",
    "{push|push|unshift} @A, @v",
    "{push|unshift} @A1, @v ; @V = {pop|shift} @A1",
    "{@I = elements @A|@I = @A|@I = exists @A[@i]}",
    "@A = {@A|clone @A}",
    "@P1 = new 'ResizablePMCArray' ; push @P1, {@A|@A|@H|@O} ; push @P1, {@A|@A|@B} ; \
     @T1 = @C % {2|2|3} ; @T2 = @i & 3 ; {@V = @P1[@T1;@T2]|@P1[@T1;@T2] = @v|@I = exists @P1[@T1;@T2]}",
    "@P1 = iter @A ; @T1 = 0 ; @T2 = @R ; @L1: ; unless @P1 goto @L2 ; {@I|@N|@V} = shift @P1 ; @X ; \
     inc @T1 ; if @T1 < @T2 goto @L1 ; @L2:",
];

const HASHES: &[&str] = &[
    "@H[{'a'|'b'|@S|@I|@C}] = @v",
    "{@I|@N|@S} = @H[{'a'|'b'|@S|@I|@C}]",
    "@P1 = @H[{'a'|@S|@C}] ; if null @P1 goto @L1 ; {inc @P1|@B = @P1} ; @L1:",
    "delete @H[{'b'|@S|@C}]",
    "{@H[@B] = @v|{@I|@N|@S} = @H[@B]|@I = exists @H[@B]|delete @H[@B]}",
    "@P1 = new 'Hash' ; @P1['a'] = @H ; @U1 = {'a'|@S} ; {@I = @P1[@U1;{'a'|@S|@C}]|@P1['a';@S] = @v}",
    "{@I = exists @H[{'b'|@S|@C}]|@I = elements @H}",
    "@P1 = iter @H ; unless @P1 goto @L1 ; @S = shift @P1 ; @L1:",
];

const OBJECTS: &[&str] = &[
    "@B = getattribute @O, '{x|y}'",
    "@P1 = getattribute @O, '{x|y}' ; {@I = @P1|inc @P1|@P1 = @i|@P1 += @i|say @P1}",
    "setattribute @O, '{x|y}', @B",
    "@P1 = box @i ; setattribute @O, '{x|y}', @P1",
    "@O1 = new '{A|B|C}' ; setattribute @O1, 'x', @B ; setattribute @O1, 'y', @B",
    "@P1 = @O1 ; @O1 = @O2 ; @O2 = @P1",
    "@I = isa {@O|@O|@B}, {'A'|'B'|['C']|'Integer'}",
    "@I = defined @O",
    "{@I = @O|@S = @O|@I = @O[@i]|@B = @O + @B|@I = istrue @O}",
];

const DYNAMIC_LEXICALS: &[&str] = &[
    "@P1 = find_dynamic_lex 'dynamic' ; if null @P1 goto @L1 ; {inc @P1|say @P1|@B = @P1} ; @L1:",
    "store_dynamic_lex 'dynamic', @B",
];

const OUTPUT: &[&str] = &["say @V", "print @V ; print ' '"];

const CONTROL: &[&str] = &[
    "{if|unless} @? goto @L1 ; @X ; @L1:",
    "{if|unless} @? goto @L1 ; @X ; goto @L2 ; @L1: ; @X ; @L2:",
    "if @C {!=|<} {3|9|13} goto @L1 ; @X ; @L1:",
    "@T1 = 0 ; @T2 = @R ; @L1: ; @X ; inc @T1 ; if @T1 < @T2 goto @L1",
    "@T1 = 0 ; @L1: ; if @T1 >= @R goto @L2 ; @X ; @T1 += 1 ; goto @L1 ; @L2:",
    "@T1 = @R ; @L1: ; dec @T1 ; if @T1 < 0 goto @L2 ; @X ; if @? goto {@L1|@L2} ; @X ; \
     goto @L1 ; @L2:",
    // A loop with two ways in.
    "@T1 = 0 ; @T2 = @R ; if @? goto @L2 ; @L1: ; @X ; @L2: ; @X ; inc @T1 ; \
     if @T1 < @T2 goto @L1",
    // Two loops that overlap.
    "@T1 = 0 ; @T2 = @R ; @L1: ; @X ; @L2: ; inc @T1 ; if @T1 > @T2 goto @L3 ; if @? goto @L1 ; \
     @X ; goto @L2 ; @L3:",
    "@P1 = new 'ResizableIntegerArray' ; local_branch @P1, @L1 ; local_branch @P1, @L1 ; \
     goto @L2 ; @L1: ; @I += @i ; local_return @P1 ; @L2:",
    "set_addr @T1, @L1 ; if @? goto @L3 ; set_addr @T1, @L2 ; @L3: ; jump @T1 ; @L1: ; @X ; @L2:",
];

const HANDLERS: &[&str] = &[
    "push_eh @L1 ; @X ; @F ; pop_eh ; goto @L2 ; @L1: ; pop_eh ; @X ; @L2:",
    "push_eh @L1 ; @X ; fail(@i) ; @X ; goto @L2 ; @L1: ; .get_results (@P1) ; \
     {say @P1|@S = @P1['message']|@I = @P1['type']} ; @L2: ; pop_eh",
    "push_eh @L1 ; @X ; fail(@i) ; @F ; goto @L2 ; @L1: ; .get_results (@P1) ; inc @I ; \
     @P2 = @P1['resume'] ; if null @P2 goto @L2 ; @P2() ; @L2: ; pop_eh",
    "push_eh @L1 ; @F ; pop_eh ; goto @L2 ; @L1: ; .get_results (@P1) ; pop_eh ; say @V ; \
     {rethrow|throw} @P1 ; @L2:",
    "push_eh @L1 ; @F ; fail(@i) ; goto @L2 ; @L1: ; .get_results (@P1) ; \
     @P2 = @P1.'backtrace_strings'() ; @U1 = join '/', @P2 ; say @U1 ; @L2: ; pop_eh",
    "{@P1 = new 'ExceptionHandler' ; set_label @P1, @L1 ; @P1.'handle_types'({0|60|61})|\
     @P1 = new 'ExceptionHandler', [{0|60|61;60}] ; set_label @P1, @L1} ; \
     push_eh @P1 ; @X ; @F ; goto @L2 ; @L1: ; .get_results (@P2) ; @P3 = @P2['payload'] ; \
     if null @P3 goto @L2 ; @B = @P3 ; @L2: ; pop_eh",
    "@T1 = @i % {3|5|11} ; if @T1 != 2 goto @L1 ; @P1 = new 'Exception' ; \
     @P1['type'] = {60|61} ; @P1['message'] = 'thrown' ; @P1['payload'] = @B ; throw @P1 ; @L1:",
    "@T1 = @i % {3|5|11} ; if @T1 != 1 goto @L1 ; {die 'died'|@I = @I / 0|null @P1 ; inc @P1} ; @L1:",
];

const CONTINUATIONS: &[&str] = &[
    "@P1 = new 'Continuation' ; set_label @P1, @L1 ; @X ; if @? goto @L2 ; \
     {@P1()|go_to(@P1, 1)} ; @L2: ; @X ; @L1:",
    "@T1 = 0 ; @T2 = @R ; @P1 = new 'Continuation' ; set_label @P1, @L1 ; @L1: ; @X ; inc @T1 ; \
     if @T1 >= @T2 goto @L2 ; {@P1()|go_to(@P1, 1)} ; @L2:",
    "@T1 = 0 ; @T2 = @R ; @P1 = new 'ResizablePMCArray' ; @V = capture(@P1) ; @X ; inc @T1 ; \
     if @T1 >= @T2 goto @L1 ; @P2 = @P1[0] ; {@P2(@v)|go_to(@P2, @i)} ; @L1:",
    "if @? goto @L1 ; @P1 = new 'ResizablePMCArray' ; set_hll_global 'saved', @P1 ; \
     @V = capture(@P1) ; @L1:",
    "if @C < {0|5|13} goto @L1 ; @P1 = get_hll_global 'fuel' ; @P2 = get_hll_global 'saved' ; \
     if null @P2 goto @L1 ; if @P1 <= 0 goto @L1 ; dec @P1 ; @P2 = @P2[0] ; @P2(@v) ; @L1:",
];

const MAPPING: &str = "@P1 = getinterp ; \
    {@P2 = get_class 'Integer' ; @P3 = get_class '{MyInteger|MyInteger|Float}'|\
    @P2 = get_class 'Float' ; @P3 = get_class 'MyFloat'} ; @P1.'hll_map'(@P2, @P3)";

impl Generator {
    pub(super) fn block(&mut self) {
        self.scope.nesting += 1;
        for _ in 0..self.rng.u32(1..=(6 / self.scope.nesting).max(1)) {
            self.part(Self::statement);
        }
        self.scope.nesting -= 1;
    }

    fn statement(&mut self) {
        self.scope.cost += self.scope.repeats;
        let may_nest = self.scope.nesting < 4 && self.scope.allowance() > 2;
        let topic = self.pick(&self.topics.clone());
        let templates = match topic {
            Topic::Calls => return self.call(),
            Topic::Control if self.scope.results.is_some() && self.one_in(5) => {
                return self.early_exit();
            }
            Topic::Rebinding => return self.rebinding(),
            Topic::Lexicals if may_nest && self.one_in(4) => return self.inner_block(),
            Topic::Lexicals if self.one_in(5) => DYNAMIC_LEXICALS,
            Topic::Lexicals => return self.use_lexical(),
            Topic::Ints => INTS,
            Topic::Nums => NUMS,
            Topic::Strings => STRINGS,
            Topic::Boxes => BOXES,
            Topic::Arrays => ARRAYS,
            Topic::Hashes => HASHES,
            Topic::Objects => OBJECTS,
            Topic::Output => OUTPUT,
            Topic::Control => CONTROL,
            Topic::Handlers => HANDLERS,
            Topic::Continuations => CONTINUATIONS,
        };
        let template = self.pick(templates);
        self.expand(if may_nest || !template.contains("@X") { template } else { INTS[0] });
    }

    pub(super) fn use_lexical(&mut self) {
        let (sort, name) = self.lexical();
        let variable = self.variable(sort);
        let change = if sort == Sort::Str { "say" } else { "inc" };
        let (find, store) =
            (format!("{variable} = find_lex '{name}'"), format!("store_lex '{name}', {variable}"));
        self.expand(&format!("{{{find}|{store}|{find} ; {change} {variable} ; {store}}}"));
    }

    /// Changes what hot code has been relying on.
    fn rebinding(&mut self) {
        let family = self.rng.choice(&self.families).cloned();
        let change = family.and_then(|family| family.rebinding()).filter(|_| !self.one_in(4));
        let change = change.as_deref().unwrap_or(MAPPING);
        self.expand(&format!("if @C != {{1|4|9|13}} goto @L1 ; {change} ; @L1:"));
    }
}
