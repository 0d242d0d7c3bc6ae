/* Every shape of call. Each is made twice, since the second takes the fast path. */
#include "check.h"

static void all_four_types(conure_vm *vm) {
    conure_handle boxed;
    conure_value v[4];
    bool is_same;
    OK(conure_box(vm, conure_int(9), &boxed));
    v[0].i = INT64_MIN, v[1].n = 2.5, v[2].s = conure_string_of("né"), v[3].p = boxed;
    OK(call(vm, "reverse", "INSP->PSNI", v));
    OK(conure_is_same(vm, v[0].p, boxed, &is_same));
    CHECK(is_same && is(v[1].s, "né") && v[2].n == 2.5 && v[3].i == INT64_MIN);

    v[0].i = 1, v[1].n = 2, v[2].s = conure_string_of(NULL), v[3].p = CONURE_NULL;
    OK(call(vm, "reverse", "INSP->PSNI", v));
    CHECK(v[0].p == CONURE_NULL && v[1].s.data == NULL);
}

static void conversions(conure_vm *vm) {
    conure_value v[3];
    v[0].s = conure_string_of("40"), v[1].n = 2.9;
    OK(call(vm, "add", "SN->S", v));
    CHECK(is(v[0].s, "42"));
    v[0].i = 1, v[1].i = 2, v[2].i = 7;
    OK(call(vm, "add", "II->NII", v));
    CHECK(v[0].n == 3 && v[1].i == 0 && v[2].i == 0);
    OK(conure_call(vm, sub(vm, "add"), signature(vm, "II->"), v, NULL));
    FAILS(CONURE_EXCEPTION, "too few positional arguments", call(vm, "add", "I->I", v));
}

static void strings(conure_vm *vm) {
    conure_value v[2];
    v[0].s = conure_string_of("left"), v[1].s = conure_string_of("a much longer right");
    OK(call(vm, "swap", "SS->SS", v));
    OK(call(vm, "swap", "SS->SS", v));
    CHECK(is(v[0].s, "left") && is(v[1].s, "a much longer right"));

    v[0].s.data = "\xff\0x", v[0].s.length = 3;
    OK(call(vm, "swap", "SS->SS", v));
    CHECK(v[1].s.length == 3 && !memcmp(v[1].s.data, "\xff\0x", 4));
    v[0].s = conure_string_of("🦜é");
    OK(call(vm, "length", "S->I", v));
    CHECK(v[0].i == 2);
}

static void named_and_optional(conure_vm *vm) {
    conure_value v[4] = {{.i = 2}, {.i = 3}};
    OK(call(vm, "area", "I(height)I(width)->I", v));
    CHECK(v[0].i == 6);
    OK(call(vm, "area", "I(width)->I", v));
    CHECK(v[0].i == 36);
    v[0].s = conure_string_of("width"), v[1].i = 5;
    OK(call(vm, "area", "SnI->I", v));
    CHECK(v[0].i == 25);
    OK(call(vm, "echo", "I(a)->Io(a)Ip Io(b)Ip", v));
    CHECK(v[0].i == 25 && v[1].i == 1 && v[2].i == 0 && v[3].i == 0);
}

static void flat_and_slurpy(conure_vm *vm) {
    conure_value v[3], item;
    int64_t count;
    OK(conure_new(vm, conure_text("ResizableIntegerArray"), CONURE_NULL, &v[0].p));
    OK(conure_new(vm, conure_text("Hash"), CONURE_NULL, &v[1].p));
    for (int i = 1; i <= 3; i++) OK(conure_push(vm, v[0].p, conure_int(i)));
    OK(conure_set(vm, v[1].p, conure_text("key"), conure_num(0.5)));
    OK(call(vm, "echo", "PfPfn->IPsPsn", v));
    OK(conure_elements(vm, v[1].p, &count));
    OK(conure_get(vm, v[2].p, conure_text("key"), CONURE_NUM, &item));
    CHECK(v[0].i == 1 && count == 2 && item.n == 0.5);

    conure_value many[20];
    for (int i = 0; i < 20; i++) many[i].i = i;
    OK(call(vm, "echo", "IIIIIIIIIIIIIIIIIIII->NNNNNNNNNNNNNNNNNNNN", many));
    for (int i = 0; i < 20; i++) CHECK(many[i].n == i);
}

static void methods(conure_vm *vm) {
    conure_handle method;
    conure_value v[2] = {{.i = 0}, {.i = 5}}, moved;
    conure_signature shape = signature(vm, "PiI->I");
    OK(conure_new(vm, conure_text("Geometry;Point"), CONURE_NULL, &v[0].p));
    OK(conure_set_attribute(vm, v[0].p, "x", conure_int(10)));
    OK(conure_call_method(vm, "moved", shape, v, &moved));
    CHECK(moved.i == 15);
    OK(conure_find_method(vm, v[0].p, "moved", &method));
    OK(conure_call(vm, method, shape, v, &v[1]));
    CHECK(v[1].i == 15);
    FAILS(CONURE_EXCEPTION, "Method 'spun' not found", conure_call_method(vm, "spun", shape, v, &moved));
    FAILS(CONURE_MISUSE, "invocant", conure_call_method(vm, "moved", signature(vm, "I->I"), v, &moved));

    OK(conure_box(vm, conure_text("abcabc"), &v[0].p));
    v[1].s = conure_string_of("b");
    OK(conure_call_method(vm, "reverse_index", signature(vm, "PiS->I"), v, &moved));
    CHECK(moved.i == 4);
}

static void coroutines(conure_vm *vm) {
    conure_handle counter;
    conure_value last = {.i = 3}, value;
    int64_t digits = 0;
    OK(conure_clone(vm, sub(vm, "count_to"), &counter));
    for (bool is_finished = false; !is_finished; digits = digits * 10 + value.i) {
        OK(conure_call(vm, counter, signature(vm, "I->I"), &last, &value));
        OK(conure_is_finished(vm, counter, &is_finished));
    }
    CHECK(digits == 123);
    FAILS(CONURE_EXCEPTION, "dead coroutine", conure_call(vm, counter, signature(vm, "I->I"), &last, &value));
}

int main(void) {
    conure_vm *vm = loaded_vm();
    CHECK(signature(vm, "II->I") == signature(vm, "I I -> I"));
    for (int round = 0; round < 2; round++) {
        all_four_types(vm);
        conversions(vm);
        strings(vm);
        named_and_optional(vm);
        flat_and_slurpy(vm);
        methods(vm);
        coroutines(vm);
        OK(conure_collect(vm));
    }
    return conure_vm_free(vm);
}
