//! The one list of ops. The assembler, verifier, disassembler, dispatch and reference derive from it.
//!
//! A row reads `id = mnemonic(inputs) -> outcome [effect];`. See [`crate::OperandKind`],
//! [`crate::Outcome`] and [`crate::Effect`]; the effect is `any` unless stated. An id is written to
//! files, so it never changes once released. Outside `control`, which the interpreter carries out
//! itself, each row is the function `ops::FAMILY::ID` of the VM.
//!
//! PIR has more spellings than rows. The assembler repeats the result of `add $I0, 1` as its first
//! input, swaps the operands of a native `gt` or `ge`, and converts an int where a num is wanted.

/// Passes the whole table to the macro `$expand`.
#[macro_export]
macro_rules! for_each_op { ($expand:ident) => { $expand! {
    control {
        /// Does nothing.
        noop = noop() [leaf];
        /// Always jumps.
        branch = branch() -> Branch [leaf];
        /// Jumps to an address that `set_addr` took in this sub.
        jump = jump(address: Int) -> Leave;
        /// The address of a label, for `jump`.
        set_addr = set_addr(target: Label) -> Int [leaf];
        /// Pushes the next instruction's address on `stack` and jumps.
        local_branch = local_branch(stack: Pmc) -> Branch;
        /// Pops an address that `local_branch` pushed, and jumps to it.
        local_return = local_return(stack: Pmc) -> Leave;
        /// Ends the program, or the call that a host or the VM made.
        end = end() -> Leave;
        /// Calls a PMC, or the sub that a string names: `(x, y) = f(a, b)`.
        call = call(callee: Any, signature: Signature);
        /// Calls a method of the first argument, given by name or as a PMC: `x = a.'m'(b)`.
        call_method = call_method(method: Any, signature: Signature);
        /// Calls in place of the current frame: `.tailcall f(a)`.
        tail_call = tail_call(callee: Any, signature: Signature) -> Leave;
        /// Calls a method in place of the current frame: `.tailcall a.'m'(b)`.
        tail_call_method = tail_call_method(method: Any, signature: Signature) -> Leave;
        /// Returns to the caller: `.return (x, y)`.
        return_values = return_values(signature: Signature) -> Leave;
        /// Suspends a coroutine and returns to its resumer: `.yield (x, y)`.
        yield_values = yield_values(signature: Signature);
        /// Makes the one result a Key with the arguments as its parts: `[a; b]`.
        make_key = make_key(parts: Signature);
        /// Receives the arguments of the current call.
        get_params = get_params(signature: Signature);
        /// Takes the arguments for the next explicit call op.
        set_args = set_args(signature: Signature);
        /// Receives what an explicit call, a continuation or a throw delivered.
        get_results = get_results(signature: Signature);
        /// Takes the values for the next `returncc` or `yield`.
        set_returns = set_returns(signature: Signature);
        /// Calls with the values of `set_args`.
        invokecc = invokecc(callee: Pmc);
        /// Calls with the values in a CallContext.
        invokecc_with = invokecc(callee: Pmc, arguments: Pmc);
        /// Calls with the values of `set_args`; the callee returns to `continuation`.
        invoke = invoke(callee: Pmc, continuation: Pmc);
        /// Calls with the values of `set_args`, in place of the current frame.
        tailcall = tailcall(callee: Pmc) -> Leave;
        /// Calls a method with the values of `set_args`, which include the invocant.
        callmethodcc = callmethodcc(invocant: Pmc, method: Any);
        /// Like `callmethodcc`; the method returns to `continuation`.
        callmethod = callmethod(invocant: Pmc, method: Any, continuation: Pmc);
        /// Like `callmethodcc`, in place of the current frame.
        tailcallmethod = tailcallmethod(invocant: Pmc, method: Any) -> Leave;
        /// Returns the values of `set_returns`.
        returncc = returncc() -> Leave;
        /// Suspends a coroutine and returns the values of `set_returns`.
        yield_explicit = yield();
    }
    moves {
        /// Copies an int.
        set_int = set(value: Int) -> Int [leaf];
        /// Copies a num.
        set_num = set(value: Num) -> Num [leaf];
        /// Copies a string.
        set_str = set(value: Str) -> Str [leaf];
        /// Makes the register refer to the same PMC.
        set_pmc = set(value: Pmc) -> Pmc [leaf];
        /// Truncates toward zero.
        int_from_num = set(value: Num) -> Int [leaf];
        /// Reads the integer that the string starts with, or 0.
        int_from_str = set(value: Str) -> Int [leaf];
        /// Converts to the nearest num.
        num_from_int = set(value: Int) -> Num [leaf];
        /// Reads the number that the string starts with, or 0.
        num_from_str = set(value: Str) -> Num [leaf];
        /// Writes in decimal.
        str_from_int = set(value: Int) -> Str [leaf];
        /// Writes with up to 15 significant digits.
        str_from_num = set(value: Num) -> Str [leaf];
        /// The PMC's value as an int.
        get_integer = set(pmc: Pmc) -> Int [vtable];
        /// The PMC's value as a num.
        get_number = set(pmc: Pmc) -> Num [vtable];
        /// The PMC's value as a string.
        get_string = set(pmc: Pmc) -> Str [vtable];
        /// Stores an int, num or string in the PMC; an array takes an int as its size.
        set_native = set(pmc: Pmc, value: Any) [vtable];
        /// Zero, the null string or the null PMC.
        null = null() -> Any [leaf];
        /// A new Integer, Float or String, or what the current HLL maps it to.
        box_value = box(value: Any) -> Pmc;
        /// Gives the PMC a new value; it may change type.
        assign = assign(pmc: Pmc, value: Any) [vtable];
        /// Makes the PMC refer to, or take the value of, `target`.
        setref = setref(pmc: Pmc, target: Pmc) [vtable];
        /// What the PMC refers to.
        deref = deref(pmc: Pmc) -> Pmc [vtable];
        /// A copy of the PMC.
        clone_pmc = clone(pmc: Pmc) -> Pmc [vtable];
        /// A copy of the PMC, adjusted by `arguments`.
        clone_with = clone(pmc: Pmc, arguments: Pmc) -> Pmc [vtable];
        /// Turns the PMC into a clone of `source`, keeping its identity and properties.
        copy = copy(pmc: Pmc, source: Pmc);
        /// Turns the PMC into a fresh instance of `class`, keeping its identity.
        morph = morph(pmc: Pmc, class: Pmc) [vtable];
    }
    arithmetic {
        /// `a + b`; wraps.
        add_int = add(a: Int, b: Int) -> Int [leaf];
        /// `a + b`.
        add_num = add(a: Num, b: Num) -> Num [leaf];
        /// `a + b`, as a new PMC.
        add_pmc = add(a: Pmc, b: Any) -> Pmc [vtable];
        /// `a + b`, stored in `a`.
        add_in_place = add(a: Pmc, b: Any) [vtable];
        /// `a - b`; wraps.
        sub_int = sub(a: Int, b: Int) -> Int [leaf];
        /// `a - b`.
        sub_num = sub(a: Num, b: Num) -> Num [leaf];
        /// `a - b`, as a new PMC.
        sub_pmc = sub(a: Pmc, b: Any) -> Pmc [vtable];
        /// `a - b`, stored in `a`.
        sub_in_place = sub(a: Pmc, b: Any) [vtable];
        /// `a * b`; wraps.
        mul_int = mul(a: Int, b: Int) -> Int [leaf];
        /// `a * b`.
        mul_num = mul(a: Num, b: Num) -> Num [leaf];
        /// `a * b`, as a new PMC.
        mul_pmc = mul(a: Pmc, b: Any) -> Pmc [vtable];
        /// `a * b`, stored in `a`.
        mul_in_place = mul(a: Pmc, b: Any) [vtable];
        /// `a / b`, rounded toward zero. Throws when `b` is 0.
        div_int = div(a: Int, b: Int) -> Int [leaf];
        /// `a / b`. Throws when `b` is 0.
        div_num = div(a: Num, b: Num) -> Num [leaf];
        /// `a / b`, as a new PMC.
        div_pmc = div(a: Pmc, b: Any) -> Pmc [vtable];
        /// `a / b`, stored in `a`.
        div_in_place = div(a: Pmc, b: Any) [vtable];
        /// `a / b` rounded down. Throws when `b` is 0.
        fdiv_int = fdiv(a: Int, b: Int) -> Int [leaf];
        /// `a / b` rounded down. Throws when `b` is 0.
        fdiv_num = fdiv(a: Num, b: Num) -> Num [leaf];
        /// `a / b` rounded down, as a new PMC.
        fdiv_pmc = fdiv(a: Pmc, b: Any) -> Pmc [vtable];
        /// `a / b` rounded down, stored in `a`.
        fdiv_in_place = fdiv(a: Pmc, b: Any) [vtable];
        /// `a % b` with the sign of `b`; `a` when `b` is 0.
        mod_int = mod(a: Int, b: Int) -> Int [leaf];
        /// `a % b` with the sign of `b`; `a` when `b` is 0.
        mod_num = mod(a: Num, b: Num) -> Num [leaf];
        /// `a % b` with the sign of `b`, as a new PMC.
        mod_pmc = mod(a: Pmc, b: Any) -> Pmc [vtable];
        /// `a % b` with the sign of `b`, stored in `a`.
        mod_in_place = mod(a: Pmc, b: Any) [vtable];
        /// C's `a % b`, with the sign of `a`.
        cmod_int = cmod(a: Int, b: Int) -> Int [leaf];
        /// C's `a % b`, with the sign of `a`.
        cmod_num = cmod(a: Num, b: Num) -> Num [leaf];
        /// C's `a % b`, with the sign of `a`, as a new PMC.
        cmod_pmc = cmod(a: Pmc, b: Any) -> Pmc;
        /// `a + 1`; wraps.
        inc_int = inc(a: Int) -> Int [leaf];
        /// `a + 1`.
        inc_num = inc(a: Num) -> Num [leaf];
        /// `a + 1`, stored in `a`.
        inc_in_place = inc(a: Pmc) [vtable];
        /// `a - 1`; wraps.
        dec_int = dec(a: Int) -> Int [leaf];
        /// `a - 1`.
        dec_num = dec(a: Num) -> Num [leaf];
        /// `a - 1`, stored in `a`.
        dec_in_place = dec(a: Pmc) [vtable];
        /// `-a`; wraps.
        neg_int = neg(a: Int) -> Int [leaf];
        /// `-a`.
        neg_num = neg(a: Num) -> Num [leaf];
        /// `-a`, as a new PMC.
        neg_pmc = neg(a: Pmc) -> Pmc [vtable];
        /// `-a`, stored in `a`.
        neg_in_place = neg(a: Pmc) [vtable];
        /// The absolute value; wraps.
        abs_int = abs(a: Int) -> Int [leaf];
        /// The absolute value.
        abs_num = abs(a: Num) -> Num [leaf];
        /// The absolute value, as a new PMC.
        abs_pmc = abs(a: Pmc) -> Pmc [vtable];
        /// The absolute value, stored in `a`.
        abs_in_place = abs(a: Pmc) [vtable];
        /// Rounds up to an int.
        ceil_int = ceil(a: Num) -> Int [leaf];
        /// Rounds up to a whole num.
        ceil_num = ceil(a: Num) -> Num [leaf];
        /// Rounds down to an int.
        floor_int = floor(a: Num) -> Int [leaf];
        /// Rounds down to a whole num.
        floor_num = floor(a: Num) -> Num [leaf];
        /// The square root.
        sqrt = sqrt(a: Num) -> Num [leaf];
        /// 1 unless `a` is finite.
        is_inf_or_nan = is_inf_or_nan(a: Num) -> Int [leaf];
        /// `a` to the power `b`.
        pow_num = pow(a: Num, b: Num) -> Num [leaf];
        /// `a` to the whole power `b`.
        pow_num_int = pow(a: Num, b: Int) -> Num [leaf];
        /// `a` to the power `b`, as a new PMC.
        pow_pmc = pow(a: Pmc, b: Any) -> Pmc;
    }
    math {
        /// The sine.
        sin = sin(a: Num) -> Num [leaf];
        /// The cosine.
        cos = cos(a: Num) -> Num [leaf];
        /// The tangent.
        tan = tan(a: Num) -> Num [leaf];
        /// The secant.
        sec = sec(a: Num) -> Num [leaf];
        /// The cosecant.
        csc = csc(a: Num) -> Num [leaf];
        /// The cotangent.
        cot = cot(a: Num) -> Num [leaf];
        /// The arc sine.
        asin = asin(a: Num) -> Num [leaf];
        /// The arc cosine.
        acos = acos(a: Num) -> Num [leaf];
        /// The arc tangent.
        atan = atan(a: Num) -> Num [leaf];
        /// The arc secant.
        asec = asec(a: Num) -> Num [leaf];
        /// The arc cotangent.
        acot = acot(a: Num) -> Num [leaf];
        /// The hyperbolic sine.
        sinh = sinh(a: Num) -> Num [leaf];
        /// The hyperbolic cosine.
        cosh = cosh(a: Num) -> Num [leaf];
        /// The hyperbolic tangent.
        tanh = tanh(a: Num) -> Num [leaf];
        /// The hyperbolic secant.
        sech = sech(a: Num) -> Num [leaf];
        /// The hyperbolic cotangent.
        coth = coth(a: Num) -> Num [leaf];
        /// e to the power `a`.
        exp = exp(a: Num) -> Num [leaf];
        /// The natural logarithm.
        ln = ln(a: Num) -> Num [leaf];
        /// The logarithm to base 10.
        log10 = log10(a: Num) -> Num [leaf];
        /// The logarithm to base 2.
        log2 = log2(a: Num) -> Num [leaf];
        /// `1 - sin a`.
        covers = covers(a: Num) -> Num [leaf];
        /// `sec a - 1`.
        exsec = exsec(a: Num) -> Num [leaf];
        /// `(1 - cos a) / 2`.
        hav = hav(a: Num) -> Num [leaf];
        /// `1 - cos a`.
        vers = vers(a: Num) -> Num [leaf];
        /// The angle of the point (`x`, `y`).
        atan2 = atan(y: Num, x: Num) -> Num [leaf];
        /// The greatest common divisor.
        gcd = gcd(a: Int, b: Int) -> Int [leaf];
        /// The least common multiple.
        lcm = lcm(a: Int, b: Int) -> Int [leaf];
        /// The factorial; wraps.
        fact_int = fact(a: Int) -> Int [leaf];
        /// The factorial.
        fact_num = fact(a: Int) -> Num [leaf];
        /// A random num from 0 to 1.
        rand_num = rand() -> Num [leaf];
        /// A random int.
        rand_int = rand() -> Int [leaf];
        /// A random num from 0 to `high`.
        rand_num_below = rand(high: Num) -> Num [leaf];
        /// A random int from 0 to `high`.
        rand_int_below = rand(high: Int) -> Int [leaf];
        /// A random num from `low` to `high`.
        rand_num_between = rand(low: Num, high: Num) -> Num [leaf];
        /// A random int from `low` to `high`.
        rand_int_between = rand(low: Int, high: Int) -> Int [leaf];
        /// Seeds `rand`.
        srand = srand(seed: Any);
    }
    bits {
        /// Bitwise and.
        band_int = band(a: Int, b: Int) -> Int [leaf];
        /// Bitwise and. Makes a new PMC.
        band_pmc = band(a: Pmc, b: Any) -> Pmc;
        /// Bitwise and. Changes `a`.
        band_in_place = band(a: Pmc, b: Any);
        /// Bitwise or.
        bor_int = bor(a: Int, b: Int) -> Int [leaf];
        /// Bitwise or. Makes a new PMC.
        bor_pmc = bor(a: Pmc, b: Any) -> Pmc;
        /// Bitwise or. Changes `a`.
        bor_in_place = bor(a: Pmc, b: Any);
        /// Bitwise exclusive or.
        bxor_int = bxor(a: Int, b: Int) -> Int [leaf];
        /// Bitwise exclusive or. Makes a new PMC.
        bxor_pmc = bxor(a: Pmc, b: Any) -> Pmc;
        /// Bitwise exclusive or. Changes `a`.
        bxor_in_place = bxor(a: Pmc, b: Any);
        /// Shifts left; right if `b` is negative.
        shl_int = shl(a: Int, b: Int) -> Int [leaf];
        /// Shifts left; right if `b` is negative. Makes a new PMC.
        shl_pmc = shl(a: Pmc, b: Any) -> Pmc;
        /// Shifts left; right if `b` is negative. Changes `a`.
        shl_in_place = shl(a: Pmc, b: Any);
        /// Shifts right, keeping the sign; left if `b` is negative.
        shr_int = shr(a: Int, b: Int) -> Int [leaf];
        /// Shifts right, keeping the sign; left if `b` is negative. Makes a new PMC.
        shr_pmc = shr(a: Pmc, b: Any) -> Pmc;
        /// Shifts right, keeping the sign; left if `b` is negative. Changes `a`.
        shr_in_place = shr(a: Pmc, b: Any);
        /// Shifts right, filling with zeros.
        lsr_int = lsr(a: Int, b: Int) -> Int [leaf];
        /// Shifts right, filling with zeros. Makes a new PMC.
        lsr_pmc = lsr(a: Pmc, b: Any) -> Pmc;
        /// Shifts right, filling with zeros. Changes `a`.
        lsr_in_place = lsr(a: Pmc, b: Any);
        /// Bitwise and of two byte strings.
        bands_str = bands(a: Str, b: Str) -> Str [leaf];
        /// Bitwise and of two byte strings, as a new PMC.
        bands_pmc = bands(a: Pmc, b: Any) -> Pmc;
        /// Bitwise and of two byte strings, stored in `a`.
        bands_in_place = bands(a: Pmc, b: Any);
        /// Bitwise or of two byte strings.
        bors_str = bors(a: Str, b: Str) -> Str [leaf];
        /// Bitwise or of two byte strings, as a new PMC.
        bors_pmc = bors(a: Pmc, b: Any) -> Pmc;
        /// Bitwise or of two byte strings, stored in `a`.
        bors_in_place = bors(a: Pmc, b: Any);
        /// Bitwise exclusive or of two byte strings.
        bxors_str = bxors(a: Str, b: Str) -> Str [leaf];
        /// Bitwise exclusive or of two byte strings, as a new PMC.
        bxors_pmc = bxors(a: Pmc, b: Any) -> Pmc;
        /// Bitwise exclusive or of two byte strings, stored in `a`.
        bxors_in_place = bxors(a: Pmc, b: Any);
        /// Flips every bit.
        bnot_int = bnot(a: Int) -> Int [leaf];
        /// Flips every bit, in a new PMC.
        bnot_pmc = bnot(a: Pmc) -> Pmc;
        /// Flips every bit of `a`.
        bnot_in_place = bnot(a: Pmc);
        /// Flips every bit of a byte string.
        bnots_str = bnots(a: Str) -> Str [leaf];
        /// Flips every bit of a byte string, in a new PMC.
        bnots_pmc = bnots(a: Pmc) -> Pmc;
        /// Flips every bit of the byte string in `a`.
        bnots_in_place = bnots(a: Pmc);
        /// Rotates the low `width` bits left; right if `count` is negative.
        rot = rot(a: Int, count: Int, width: Int) -> Int [leaf];
    }
    comparisons {
        /// Jumps if `a` is true.
        if_int = if(a: Int) -> Branch [leaf];
        /// Jumps if `a` is true.
        if_num = if(a: Num) -> Branch [leaf];
        /// Jumps if `a` is true. Null, `''` and `'0'` are false.
        if_str = if(a: Str) -> Branch [leaf];
        /// Jumps if `a` is true.
        if_pmc = if(a: Pmc) -> Branch;
        /// Jumps if `a` is false.
        unless_int = unless(a: Int) -> Branch [leaf];
        /// Jumps if `a` is false.
        unless_num = unless(a: Num) -> Branch [leaf];
        /// Jumps if `a` is false. Null, `''` and `'0'` are false.
        unless_str = unless(a: Str) -> Branch [leaf];
        /// Jumps if `a` is false.
        unless_pmc = unless(a: Pmc) -> Branch;
        /// Jumps if a string or PMC is null.
        if_null = if_null(a: Any) -> Branch [leaf];
        /// Jumps if a string or PMC is not null.
        unless_null = unless_null(a: Any) -> Branch [leaf];
        /// Jumps if `a == b`.
        eq_int = eq(a: Int, b: Int) -> Branch [leaf];
        /// Jumps if `a == b`.
        eq_num = eq(a: Num, b: Num) -> Branch [leaf];
        /// Jumps if `a == b`.
        eq_str = eq(a: Str, b: Str) -> Branch [leaf];
        /// Jumps if `a == b`.
        eq_pmc = eq(a: Pmc, b: Any) -> Branch;
        /// Jumps if `a == b` as strings.
        eq_as_str = eq_str(a: Pmc, b: Pmc) -> Branch;
        /// Jumps if `a == b` as numbers.
        eq_as_num = eq_num(a: Pmc, b: Pmc) -> Branch;
        /// 1 if `a == b`, else 0.
        iseq_int = iseq(a: Int, b: Int) -> Int [leaf];
        /// 1 if `a == b`, else 0.
        iseq_num = iseq(a: Num, b: Num) -> Int [leaf];
        /// 1 if `a == b`, else 0.
        iseq_str = iseq(a: Str, b: Str) -> Int [leaf];
        /// 1 if `a == b`, else 0.
        iseq_pmc = iseq(a: Pmc, b: Pmc) -> Int;
        /// Jumps if `a != b`.
        ne_int = ne(a: Int, b: Int) -> Branch [leaf];
        /// Jumps if `a != b`.
        ne_num = ne(a: Num, b: Num) -> Branch [leaf];
        /// Jumps if `a != b`.
        ne_str = ne(a: Str, b: Str) -> Branch [leaf];
        /// Jumps if `a != b`.
        ne_pmc = ne(a: Pmc, b: Any) -> Branch;
        /// Jumps if `a != b` as strings.
        ne_as_str = ne_str(a: Pmc, b: Pmc) -> Branch;
        /// Jumps if `a != b` as numbers.
        ne_as_num = ne_num(a: Pmc, b: Pmc) -> Branch;
        /// 1 if `a != b`, else 0.
        isne_int = isne(a: Int, b: Int) -> Int [leaf];
        /// 1 if `a != b`, else 0.
        isne_num = isne(a: Num, b: Num) -> Int [leaf];
        /// 1 if `a != b`, else 0.
        isne_str = isne(a: Str, b: Str) -> Int [leaf];
        /// 1 if `a != b`, else 0.
        isne_pmc = isne(a: Pmc, b: Pmc) -> Int;
        /// Jumps if `a < b`.
        lt_int = lt(a: Int, b: Int) -> Branch [leaf];
        /// Jumps if `a < b`.
        lt_num = lt(a: Num, b: Num) -> Branch [leaf];
        /// Jumps if `a < b`.
        lt_str = lt(a: Str, b: Str) -> Branch [leaf];
        /// Jumps if `a < b`.
        lt_pmc = lt(a: Pmc, b: Any) -> Branch;
        /// Jumps if `a < b` as strings.
        lt_as_str = lt_str(a: Pmc, b: Pmc) -> Branch;
        /// Jumps if `a < b` as numbers.
        lt_as_num = lt_num(a: Pmc, b: Pmc) -> Branch;
        /// 1 if `a < b`, else 0.
        islt_int = islt(a: Int, b: Int) -> Int [leaf];
        /// 1 if `a < b`, else 0.
        islt_num = islt(a: Num, b: Num) -> Int [leaf];
        /// 1 if `a < b`, else 0.
        islt_str = islt(a: Str, b: Str) -> Int [leaf];
        /// 1 if `a < b`, else 0.
        islt_pmc = islt(a: Pmc, b: Pmc) -> Int;
        /// Jumps if `a <= b`.
        le_int = le(a: Int, b: Int) -> Branch [leaf];
        /// Jumps if `a <= b`.
        le_num = le(a: Num, b: Num) -> Branch [leaf];
        /// Jumps if `a <= b`.
        le_str = le(a: Str, b: Str) -> Branch [leaf];
        /// Jumps if `a <= b`.
        le_pmc = le(a: Pmc, b: Any) -> Branch;
        /// Jumps if `a <= b` as strings.
        le_as_str = le_str(a: Pmc, b: Pmc) -> Branch;
        /// Jumps if `a <= b` as numbers.
        le_as_num = le_num(a: Pmc, b: Pmc) -> Branch;
        /// 1 if `a <= b`, else 0.
        isle_int = isle(a: Int, b: Int) -> Int [leaf];
        /// 1 if `a <= b`, else 0.
        isle_num = isle(a: Num, b: Num) -> Int [leaf];
        /// 1 if `a <= b`, else 0.
        isle_str = isle(a: Str, b: Str) -> Int [leaf];
        /// 1 if `a <= b`, else 0.
        isle_pmc = isle(a: Pmc, b: Pmc) -> Int;
        /// Jumps if `a > b`.
        gt_pmc = gt(a: Pmc, b: Any) -> Branch;
        /// Jumps if `a > b` as strings.
        gt_as_str = gt_str(a: Pmc, b: Pmc) -> Branch;
        /// Jumps if `a > b` as numbers.
        gt_as_num = gt_num(a: Pmc, b: Pmc) -> Branch;
        /// 1 if `a > b`, else 0.
        isgt_pmc = isgt(a: Pmc, b: Pmc) -> Int;
        /// Jumps if `a >= b`.
        ge_pmc = ge(a: Pmc, b: Any) -> Branch;
        /// Jumps if `a >= b` as strings.
        ge_as_str = ge_str(a: Pmc, b: Pmc) -> Branch;
        /// Jumps if `a >= b` as numbers.
        ge_as_num = ge_num(a: Pmc, b: Pmc) -> Branch;
        /// 1 if `a >= b`, else 0.
        isge_pmc = isge(a: Pmc, b: Pmc) -> Int;
        /// Jumps if both are the same string or PMC.
        eq_addr = eq_addr(a: Any, b: Any) -> Branch [leaf];
        /// Jumps unless both are the same string or PMC.
        ne_addr = ne_addr(a: Any, b: Any) -> Branch [leaf];
        /// 1 if both are the same string or PMC.
        issame = issame(a: Any, b: Any) -> Int;
        /// 0 if both are the same string or PMC.
        isntsame = isntsame(a: Any, b: Any) -> Int;
        /// -1, 0 or 1, as `a` is below, equal to or above `b`.
        cmp_int = cmp(a: Int, b: Int) -> Int [leaf];
        /// -1, 0 or 1, as `a` is below, equal to or above `b`.
        cmp_num = cmp(a: Num, b: Num) -> Int [leaf];
        /// -1, 0 or 1, comparing code points.
        cmp_str = cmp(a: Str, b: Str) -> Int [leaf];
        /// -1, 0 or 1, as `a` is below, equal to or above `b`.
        cmp_pmc = cmp(a: Pmc, b: Any) -> Int;
        /// -1, 0 or 1, comparing as strings.
        cmp_as_str = cmp_str(a: Pmc, b: Pmc) -> Int [vtable];
        /// -1, 0 or 1, comparing as numbers.
        cmp_as_num = cmp_num(a: Pmc, b: Pmc) -> Int [vtable];
        /// The comparison's result as a PMC.
        cmp_to_pmc = cmp_pmc(a: Pmc, b: Pmc) -> Pmc [vtable];
        /// 1 if `a` is true.
        istrue = istrue(a: Pmc) -> Int;
        /// 1 if `a` is false.
        isfalse = isfalse(a: Pmc) -> Int;
        /// 1 if a string or PMC is null.
        isnull = isnull(a: Any) -> Int [leaf];
        /// `b` if `a` is true, else `a`.
        and_int = and(a: Int, b: Int) -> Int [leaf];
        /// `b` if `a` is true, else `a`.
        and_pmc = and(a: Pmc, b: Pmc) -> Pmc;
        /// `a` if it is true, else `b`.
        or_int = or(a: Int, b: Int) -> Int [leaf];
        /// `a` if it is true, else `b`.
        or_pmc = or(a: Pmc, b: Pmc) -> Pmc;
        /// The one that is true, if only one is; else 0.
        xor_int = xor(a: Int, b: Int) -> Int [leaf];
        /// The one that is true, if only one is; else a false PMC.
        xor_pmc = xor(a: Pmc, b: Pmc) -> Pmc;
        /// 1 if `a` is 0, else 0.
        not_int = not(a: Int) -> Int [leaf];
        /// A new PMC with the opposite truth.
        not_pmc = not(a: Pmc) -> Pmc;
        /// Gives `a` the opposite truth.
        not_in_place = not(a: Pmc);
    }
    strings {
        /// `a` followed by `b`.
        concat_str = concat(a: Str, b: Str) -> Str [leaf];
        /// `a` followed by `b`, as a new PMC.
        concat_pmc = concat(a: Pmc, b: Any) -> Pmc [vtable];
        /// Appends `b` to `a`.
        concat_in_place = concat(a: Pmc, b: Any) [vtable];
        /// `text`, `count` times over.
        repeat_str = repeat(text: Str, count: Int) -> Str [leaf];
        /// `text`, `count` times over, as a new PMC.
        repeat_pmc = repeat(text: Pmc, count: Any) -> Pmc [vtable];
        /// Repeats the string in `text`.
        repeat_in_place = repeat(text: Pmc, count: Any) [vtable];
        /// The number of characters.
        length = length(text: Str) -> Int [leaf];
        /// The number of bytes in the string's encoding.
        bytelength = bytelength(text: Str) -> Int [leaf];
        /// The first code point.
        ord_first = ord(text: Str) -> Int [leaf];
        /// The code point at `index`, which counts from the end if negative.
        ord = ord(text: Str, index: Int) -> Int [leaf];
        /// The string of one code point.
        chr = chr(code: Int) -> Str [leaf];
        /// Drops the last `count` characters; if negative, keeps the first `-count`.
        chopn = chopn(text: Str, count: Int) -> Str [leaf];
        /// The characters from `start` on.
        substr_rest = substr(text: Str, start: Int) -> Str [leaf];
        /// At most `count` characters from `start` on.
        substr = substr(text: Str, start: Int, count: Int) -> Str [leaf];
        /// At most `count` characters of a PMC from `start` on.
        substr_pmc = substr(text: Pmc, start: Int, count: Int) -> Str [vtable];
        /// Replaces `count` characters from `start` on.
        replace = replace(text: Str, start: Int, count: Int, with: Str) -> Str [leaf];
        /// Where `needle` first occurs, or -1.
        index_first = index(text: Str, needle: Str) -> Int [leaf];
        /// Where `needle` first occurs from `start` on, or -1.
        index = index(text: Str, needle: Str, start: Int) -> Int [leaf];
        /// Where `needle` last occurs, or -1.
        rindex_last = rindex(text: Str, needle: Str) -> Int [leaf];
        /// Where `needle` last occurs at or before `start`, or -1.
        rindex = rindex(text: Str, needle: Str, start: Int) -> Int [leaf];
        /// Formats the elements of `values`.
        sprintf_str = sprintf(format: Str, values: Pmc) -> Str;
        /// Sets `target` to the formatted elements of `values`.
        sprintf_pmc = sprintf(target: Pmc, format: Pmc, values: Pmc);
        /// The empty string.
        new_str = new() -> Str [leaf];
        /// The same string.
        clone_str = clone(text: Str) -> Str [leaf];
        /// The same string.
        assign_str = assign(text: Str) -> Str [leaf];
        /// Does nothing: strings never move.
        pin = pin(text: Str) [leaf];
        /// Does nothing: strings never move.
        unpin = unpin(text: Str) [leaf];
        /// A fact about the string, chosen from `stringinfo.pasm`.
        stringinfo = stringinfo(text: Str, what: Int) -> Int [leaf];
        /// In upper case.
        upcase = upcase(text: Str) -> Str [leaf];
        /// In lower case.
        downcase = downcase(text: Str) -> Str [leaf];
        /// In title case.
        titlecase = titlecase(text: Str) -> Str [leaf];
        /// Folded, for comparing without case.
        foldcase = foldcase(text: Str) -> Str [leaf];
        /// The items, with `separator` between them.
        join = join(separator: Str, items: Pmc) -> Str;
        /// An array of the pieces; of the characters if `separator` is empty.
        split = split(separator: Str, text: Str) -> Pmc;
        /// The number of the string's encoding.
        encoding = encoding(text: Str) -> Int [leaf];
        /// The name of an encoding.
        encodingname = encodingname(encoding: Int) -> Str [leaf];
        /// The number of an encoding.
        find_encoding = find_encoding(name: Str) -> Int [leaf];
        /// The same characters in another encoding.
        trans_encoding = trans_encoding(text: Str, encoding: Int) -> Str [leaf];
        /// 1 if the character is in one of the classes of `cclass.pasm`.
        is_cclass = is_cclass(classes: Int, text: Str, index: Int) -> Int [leaf];
        /// The first place in the range that is in one of the classes, or its end.
        find_cclass = find_cclass(classes: Int, text: Str, start: Int, count: Int) -> Int [leaf];
        /// The first place in the range that is in none of the classes, or its end.
        find_not_cclass = find_not_cclass(classes: Int, text: Str, start: Int, count: Int) -> Int [leaf];
        /// The string as the inside of an ASCII PIR literal.
        escape = escape(text: Str) -> Str [leaf];
        /// In Unicode normal form C.
        compose = compose(text: Str) -> Str [leaf];
        /// The code point with this Unicode name, or -1.
        find_codepoint = find_codepoint(name: Str) -> Int [leaf];
    }
    aggregates {
        /// The element at `key`.
        get_keyed = set(aggregate: Pmc, key: Key) -> Any [vtable];
        /// Stores an element at `key`.
        set_keyed = set(aggregate: Pmc, key: Key, value: Any) [vtable];
        /// 1 if there is an element at `key`.
        exists = exists(aggregate: Pmc, key: Key) -> Int [vtable];
        /// 1 if the element at `key` is defined.
        defined_keyed = defined(aggregate: Pmc, key: Key) -> Int [vtable];
        /// Removes the element at `key`.
        delete = delete(aggregate: Pmc, key: Key) [vtable];
        /// The number of elements.
        elements = elements(aggregate: Pmc) -> Int [vtable];
        /// Adds an element at the end.
        push = push(aggregate: Pmc, value: Any) [vtable];
        /// Removes the last element.
        pop = pop(aggregate: Pmc) -> Any [vtable];
        /// Adds an element at the start.
        unshift = unshift(aggregate: Pmc, value: Any) [vtable];
        /// Removes the first element; advances an iterator.
        shift = shift(aggregate: Pmc) -> Any [vtable];
        /// Replaces `count` elements from `start` on with `items`.
        splice = splice(aggregate: Pmc, items: Pmc, start: Int, count: Int) [vtable];
        /// A new iterator.
        iter = iter(aggregate: Pmc) -> Pmc [vtable];
        /// The element at `key`, or else a new instance of `class`.
        fetch = fetch(aggregate: Pmc, key: Any, class: Pmc) -> Pmc;
        /// Like `fetch`, but stores the new instance.
        vivify = vivify(aggregate: Pmc, key: Any, class: Pmc) -> Pmc;
    }
    pmcs {
        /// A new instance of a class, or of the class that a string or key names.
        new = new(class: Any) -> Pmc;
        /// A new instance, set up from an int or a PMC.
        new_with = new(class: Any, initializer: Any) -> Pmc;
        /// Like `new`, with a key that starts at the root namespace.
        root_new = root_new(class: Pmc) -> Pmc;
        /// Like `root_new`, set up from an int or a PMC.
        root_new_with = root_new(class: Pmc, initializer: Any) -> Pmc;
        /// The name of the PMC's type.
        type_name = typeof(pmc: Pmc) -> Str [vtable];
        /// The PMC's class.
        type_class = typeof(pmc: Pmc) -> Pmc [vtable];
        /// A string that shows the PMC.
        get_repr = get_repr(pmc: Pmc) -> Str [vtable];
        /// 1 unless the PMC is null or undefined.
        defined = defined(pmc: Pmc) -> Int [vtable];
        /// A number that no other live PMC has.
        get_id = get_id(pmc: Pmc) -> Int [leaf];
        /// Sets a property; `_ro` makes the PMC read-only.
        setprop = setprop(pmc: Pmc, name: Str, value: Pmc);
        /// A property, or null.
        getprop = getprop(pmc: Pmc, name: Str) -> Pmc;
        /// A property, or null.
        getprop_reversed = getprop(name: Str, pmc: Pmc) -> Pmc;
        /// Removes a property.
        delprop = delprop(pmc: Pmc, name: Str);
        /// The Hash of the PMC's properties.
        prophash = prophash(pmc: Pmc) -> Pmc;
        /// An image of the PMC and all that it refers to.
        freeze = freeze(pmc: Pmc) -> Str;
        /// The PMC in an image.
        thaw = thaw(image: Str) -> Pmc;
        /// Keeps the PMC alive until `unregister`.
        register = register(pmc: Pmc);
        /// Undoes one `register`.
        unregister = unregister(pmc: Pmc);
    }
    objects {
        /// A new class.
        newclass = newclass(name: Any) -> Pmc;
        /// A new anonymous subclass.
        subclass = subclass(parent: Any) -> Pmc;
        /// A new named subclass.
        subclass_named = subclass(parent: Any, name: Any) -> Pmc;
        /// The class with this name, or null.
        get_class = get_class(name: Any) -> Pmc;
        /// The PMC's class.
        class_of = class(pmc: Pmc) -> Pmc [vtable];
        /// Adds a parent class.
        addparent = addparent(class: Pmc, parent: Pmc);
        /// Removes a parent class.
        removeparent = removeparent(class: Pmc, parent: Pmc);
        /// Composes a role into a class or role.
        addrole = addrole(class: Pmc, role: Pmc);
        /// Declares an attribute.
        addattribute = addattribute(class: Pmc, name: Str);
        /// Removes an attribute.
        removeattribute = removeattribute(class: Pmc, name: Str);
        /// Adds a method.
        addmethod = addmethod(class: Pmc, name: Str, method: Pmc);
        /// An attribute's value.
        getattribute = getattribute(object: Pmc, name: Str) -> Pmc [vtable];
        /// The value of the attribute that `class` declares.
        getattribute_of = getattribute(object: Pmc, class: Pmc, name: Str) -> Pmc [vtable];
        /// Sets an attribute.
        setattribute = setattribute(object: Pmc, name: Str, value: Pmc) [vtable];
        /// Sets the attribute that `class` declares.
        setattribute_of = setattribute(object: Pmc, class: Pmc, name: Str, value: Pmc) [vtable];
        /// A method. Throws if there is none.
        find_method = find_method(object: Pmc, name: Str) -> Pmc;
        /// 1 if the object has this method.
        can = can(object: Pmc, name: Str) -> Int;
        /// 1 if the object does this role or interface.
        does = does(object: Pmc, role: Any) -> Int [vtable];
        /// 1 if the object is an instance of the class or of a subclass.
        isa = isa(object: Pmc, class: Any) -> Int [vtable];
        /// A Hash that describes the PMC.
        inspect = inspect(pmc: Pmc) -> Pmc [vtable];
        /// One entry of that description.
        inspect_one = inspect(pmc: Pmc, what: Str) -> Pmc [vtable];
        /// Adds a candidate to a global multi, for the comma-separated `types`.
        add_multi = add_multi(name: Str, types: Str, sub: Pmc);
        /// The global multi's best candidate for the comma-separated `types`.
        find_multi = find_multi(name: Str, types: Str) -> Pmc;
    }
    globals {
        /// The current namespace.
        get_namespace = get_namespace() -> Pmc;
        /// The namespace at `path` below the current namespace, or null.
        get_namespace_at = get_namespace(path: Pmc) -> Pmc;
        /// A global of the current namespace, or null.
        get_global = get_global(name: Str) -> Pmc;
        /// A global at `path` below the current namespace, or null.
        get_global_at = get_global(path: Pmc, name: Str) -> Pmc;
        /// Sets a global of the current namespace.
        set_global = set_global(name: Str, value: Pmc);
        /// Sets a global at `path` below the current namespace.
        set_global_at = set_global(path: Pmc, name: Str, value: Pmc);
        /// The HLL's root namespace.
        get_hll_namespace = get_hll_namespace() -> Pmc;
        /// The namespace at `path` below the HLL's root namespace, or null.
        get_hll_namespace_at = get_hll_namespace(path: Pmc) -> Pmc;
        /// A global of the HLL's root namespace, or null.
        get_hll_global = get_hll_global(name: Str) -> Pmc;
        /// A global at `path` below the HLL's root namespace, or null.
        get_hll_global_at = get_hll_global(path: Pmc, name: Str) -> Pmc;
        /// Sets a global of the HLL's root namespace.
        set_hll_global = set_hll_global(name: Str, value: Pmc);
        /// Sets a global at `path` below the HLL's root namespace.
        set_hll_global_at = set_hll_global(path: Pmc, name: Str, value: Pmc);
        /// The root namespace.
        get_root_namespace = get_root_namespace() -> Pmc;
        /// The namespace at `path` below the root namespace, or null.
        get_root_namespace_at = get_root_namespace(path: Pmc) -> Pmc;
        /// A global of the root namespace, or null.
        get_root_global = get_root_global(name: Str) -> Pmc;
        /// A global at `path` below the root namespace, or null.
        get_root_global_at = get_root_global(path: Pmc, name: Str) -> Pmc;
        /// Sets a global of the root namespace.
        set_root_global = set_root_global(name: Str, value: Pmc);
        /// Sets a global at `path` below the root namespace.
        set_root_global_at = set_root_global(path: Pmc, name: Str, value: Pmc);
        /// A lexical, else a global of the current or the HLL's root namespace, else null.
        find_name = find_name(name: Str) -> Pmc;
        /// Like `find_name`, but throws if there is none.
        find_sub_not_null = find_sub_not_null(name: Str) -> Pmc;
    }
    lexicals {
        /// A lexical of this sub or an outer one; null if there is none.
        find_lex = find_lex(name: Str) -> Any;
        /// Sets a lexical of this sub or an outer one.
        store_lex = store_lex(name: Str, value: Any);
        /// A lexical of the nearest caller that has it, or null.
        find_dynamic_lex = find_dynamic_lex(name: Str) -> Pmc;
        /// Sets a lexical of the nearest caller that has it.
        store_dynamic_lex = store_dynamic_lex(name: Str, value: Pmc);
        /// A lexical that a caller can see, or null.
        find_caller_lex = find_caller_lex(name: Str) -> Pmc;
        /// Makes the current frame's lexicals the outer ones of `sub`.
        capture_lex = capture_lex(sub: Pmc);
        /// A copy of `sub` that has captured the current frame's lexicals.
        newclosure = newclosure(sub: Pmc) -> Pmc;
    }
    exceptions {
        /// Installs a handler for every exception.
        push_eh_label = push_eh(handler: Label);
        /// Installs an ExceptionHandler.
        push_eh = push_eh(handler: Pmc);
        /// Removes this frame's newest handler.
        pop_eh = pop_eh();
        /// Removes the handlers newer than the one that caught `exception`.
        pop_upto_eh = pop_upto_eh(exception: Pmc);
        /// The number of handlers that this frame has installed.
        count_eh = count_eh() -> Int;
        /// Throws; the handler can resume at the next instruction.
        throw = throw(exception: Pmc);
        /// Throws; the handler can resume at `resume`.
        throw_with = throw(exception: Pmc, resume: Pmc);
        /// Passes an exception to the next handler.
        rethrow = rethrow(exception: Pmc);
        /// Throws an error with this message.
        die = die(message: Any);
        /// Throws an exception with this severity and type.
        die_with = die(severity: Int, kind: Int);
        /// Throws a `CONTROL_EXIT` exception, which ends the program unless it is caught.
        exit = exit(status: Int);
        /// Says that the exception will not be resumed.
        finalize = finalize(exception: Pmc);
        /// The exception that was just caught, or null.
        peek_exception = peek_exception() -> Pmc;
        /// Makes a continuation or handler resume at a label of this frame.
        set_label = set_label(continuation: Pmc, target: Label);
        /// The same as `set_label`.
        set_addr_pmc = set_addr(continuation: Pmc, target: Label);
        /// Like `set_label`, with an address that `set_addr` took.
        set_addr_from = set_addr(continuation: Pmc, address: Int);
        /// The address at which a continuation resumes.
        get_label = get_label(continuation: Pmc) -> Int;
        /// The address of a sub, continuation or other PMC.
        get_addr = get_addr(pmc: Pmc) -> Int;
    }
    introspection {
        /// The ParrotInterpreter.
        getinterp = getinterp() -> Pmc;
        /// Runs this sub's code from a label until `end`, with fresh registers and the same globals.
        runinterp = runinterp(interpreter: Pmc, start: Label);
        /// A fact about the VM or the current frame, chosen from `interpinfo.pasm`.
        interpinfo = interpinfo(what: Int) -> Any;
        /// A Hash of the annotations in force here.
        annotations = annotations() -> Pmc;
        /// One annotation in force here, or null.
        annotation = annotations(key: Str) -> Pmc;
        /// The CallContext of the current frame.
        get_context = get_context() -> Pmc;
        /// An empty CallContext.
        new_call_context = new_call_context() -> Pmc;
        /// Appends to an array or CallContext, or with `overwrite` stores from its start.
        flatten_array_into = flatten_array_into(arguments: Pmc, items: Pmc, overwrite: Int);
        /// Adds entries to a hash or CallContext; only with `overwrite` does it replace any.
        flatten_hash_into = flatten_hash_into(arguments: Pmc, items: Pmc, overwrite: Int);
        /// An array of a CallContext's positional values from `start` on.
        slurp_array_from = slurp_array_from(arguments: Pmc, start: Int) -> Pmc;
        /// Accepted and ignored: `result_info` reads the call itself.
        set_result_info = set_result_info(info: Pmc);
        /// An array of the flags of the results that the caller wants.
        result_info = result_info() -> Pmc;
        /// Turns on checks from `errors.pasm`, for this frame and its callees.
        errorson = errorson(flags: Int);
        /// Turns off checks from `errors.pasm`, for this frame and its callees.
        errorsoff = errorsoff(flags: Int);
        /// Turns on warnings from `warnings.pasm`, for this frame and its callees.
        warningson = warningson(flags: Int);
        /// Turns off warnings from `warnings.pasm`, for this frame and its callees.
        warningsoff = warningsoff(flags: Int);
        /// Collects garbage; with 0, only if `needs_destroy` was used.
        sweep = sweep(always: Int);
        /// Does nothing: objects never move.
        collect = collect();
        /// Stops garbage collection until a matching `sweepon`.
        sweepoff = sweepoff();
        /// Undoes one `sweepoff`.
        sweepon = sweepon();
        /// Does nothing: objects never move.
        collectoff = collectoff();
        /// Does nothing: objects never move.
        collecton = collecton();
        /// Asks for `sweep 0` to collect.
        needs_destroy = needs_destroy(pmc: Pmc);
        /// Accepted and ignored, like the other switches of Parrot's own debugging aids.
        debug = debug(level: Int) [leaf];
        /// Accepted and ignored: bytecode is verified.
        bounds = bounds(on: Int) [leaf];
        /// Accepted and ignored.
        profile = profile(on: Int) [leaf];
        /// Accepted and ignored.
        trace = trace(flags: Int) [leaf];
        /// Accepted and ignored.
        gc_debug = gc_debug(on: Int) [leaf];
        /// Accepted and ignored.
        set_runcore = set_runcore(name: Str) [leaf];
        /// Does nothing: there are no events.
        check_events = check_events() [leaf];
    }
    loading {
        /// Loads a library once, from bytecode or source, and runs its `:load` subs.
        load_bytecode = load_bytecode(name: Str);
        /// Loads a library without running it, as a PackfileView.
        load_bytecode_view = load_bytecode(name: Str) -> Pmc;
        /// Loads a language's compiler once.
        load_language = load_language(name: Str);
        /// A true PMC for the built-in op and type libraries, and a false one for any other.
        loadlib = loadlib(name: Str) -> Pmc;
        /// The same; `initializer` is ignored.
        loadlib_with = loadlib(name: Str, initializer: Pmc) -> Pmc;
        /// A language's compiler, or null.
        get_compiler = compreg(language: Str) -> Pmc;
        /// Registers a language's compiler.
        set_compiler = compreg(language: Str, compiler: Pmc);
    }
    io {
        /// Writes to standard output.
        print = print(value: Any);
        /// Writes a line to standard output.
        say = say(value: Any);
        /// Writes to a handle.
        print_to = print(handle: Pmc, value: Any);
        /// Writes to standard error.
        printerr = printerr(value: Any);
        /// The handle of standard input.
        getstdin = getstdin() -> Pmc;
        /// The handle of standard output.
        getstdout = getstdout() -> Pmc;
        /// The handle of standard error.
        getstderr = getstderr() -> Pmc;
        /// Replaces standard input.
        setstdin = setstdin(handle: Pmc);
        /// Replaces standard output.
        setstdout = setstdout(handle: Pmc);
        /// Replaces standard error.
        setstderr = setstderr(handle: Pmc);
        /// Opens a file for reading.
        open_to_read = open(path: Str) -> Pmc;
        /// Opens a file or pipe.
        open = open(path: Str, mode: Str) -> Pmc;
        /// A handle for an open file descriptor.
        fdopen = fdopen(descriptor: Int, mode: Str) -> Pmc;
        /// Closes a handle.
        close = close(handle: Pmc);
        /// Reads up to `count` bytes of standard input.
        read_stdin = read(count: Int) -> Str;
        /// Reads up to `count` bytes.
        read = read(handle: Pmc, count: Int) -> Str;
        /// Reads a line, with its end.
        readline = readline(handle: Pmc) -> Str;
        /// The next byte of standard input, without taking it.
        peek_stdin = peek() -> Str;
        /// The next byte, without taking it.
        peek = peek(handle: Pmc) -> Str;
        /// Moves from the start (0), the position (1) or the end (2).
        seek = seek(handle: Pmc, offset: Int, from: Int);
        /// Like `seek`, with the offset in two 32-bit halves.
        seek_wide = seek(handle: Pmc, high: Int, low: Int, from: Int);
        /// The position.
        tell = tell(handle: Pmc) -> Int;
        /// A fact about a file, chosen from `stat.pasm`.
        stat = stat(path: Str, what: Int) -> Int;
        /// Like `stat`, but does not follow a link.
        lstat = lstat(path: Str, what: Int) -> Int;
    }
    system {
        /// Runs a shell command, or an array of words, and gives its wait status.
        spawnw = spawnw(command: Any) -> Int;
        /// The number of the last system error.
        err_code = err() -> Int;
        /// The text of the last system error.
        err_message = err() -> Str;
        /// The text of a system error.
        err_message_of = err(code: Int) -> Str;
        /// Whole seconds since 1970.
        time_int = time() -> Int;
        /// Seconds since 1970.
        time_num = time() -> Num;
        /// Waits.
        sleep = sleep(seconds: Any);
        /// A time as text, in UTC.
        gmtime = gmtime(time: Int) -> Str;
        /// A time as text, in the local zone.
        localtime = localtime(time: Int) -> Str;
        /// An array of the fields of `tm.pasm`, in UTC.
        decodetime = decodetime(time: Int) -> Pmc;
        /// An array of the fields of `tm.pasm`, in the local zone.
        decodelocaltime = decodelocaltime(time: Int) -> Pmc;
        /// A fact about the machine, chosen from `sysinfo.pasm`.
        sysinfo = sysinfo(what: Int) -> Any;
    }
} }; }
