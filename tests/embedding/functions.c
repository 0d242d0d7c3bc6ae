/* Host functions: their data, their signatures, calling back in, and throwing. */
#include "check.h"

#define FUNCTION(name) \
    static conure_status name(conure_vm *vm, __attribute__((unused)) void *data, \
                              __attribute__((unused)) const conure_value *args, \
                              __attribute__((unused)) conure_value *results)

FUNCTION(host_descend) {
    ++*(int *)data;
    return conure_call(vm, sub(vm, "descend"), signature(vm, "I->I"), args, results);
}

/* Its string and PMC arguments must survive the calls and collections that it causes. */
FUNCTION(describe) {
    char text[32];
    conure_value v[2] = {{.i = 100}};
    OK(call(vm, "churn", "I->", v));
    v[0].s = v[1].s = conure_string_of("other");
    OK(call(vm, "swap", "SS->SS", v));
    OK(conure_collect(vm));
    OK(conure_elements(vm, args[1].p, &results[1].i));
    results[2].i = args[3].i ? args[2].i : -1;
    return conure_copy_string(vm, text, sprintf(text, "<%s>", args[0].s.data), &results[0].s);
}

FUNCTION(misbehave) {
    conure_value v = {.i = 77};
    switch (args[0].i) {
    case 0: return conure_throw(vm, "from C");
    case 1: return call(vm, "fail", "I->", &v);
    case 2: return call(vm, "leave", "I->", &v);
    case 3: return CONURE_REFUSED;
    case 4: return conure_vm_free(vm);
    case 5:
        OK(conure_new(vm, conure_text("Exception"), CONURE_NULL, &v.p));
        OK(conure_set(vm, v.p, conure_text("message"), conure_text("made in C")));
        return conure_throw_exception(vm, v.p);
    default:
        FAILS(CONURE_EXCEPTION, "it failed", call(vm, "fail", "I->", &v));
        results[0].s = conure_string_of("recovered");
        return CONURE_OK;
    }
}

FUNCTION(remember) {
    conure_handle *handles = data;
    results[0].p = handles[0] = args[0].p;
    return conure_keep(vm, args[0].p, &handles[1]);
}

FUNCTION(sum_of_twenty) {
    (void)vm;
    for (int i = 0; i < 20; i++) results[0].i += args[i].i;
    return CONURE_OK;
}

static void count_destruction(void *count) { ++*(int *)count; }

static conure_handle define(conure_vm *vm, const char *name, const char *shape, conure_function function, void *data) {
    conure_handle made;
    OK(conure_function_new(vm, shape, function, data, NULL, &made));
    OK(conure_set_global(vm, name, conure_pmc(made)));
    return made;
}

static conure_status attempt(conure_vm *vm, int way, conure_value *v) {
    v[0].p = sub(vm, "misbehave"), v[1].i = way;
    return call(vm, "attempt", "PI->SP", v);
}

int main(void) {
    conure_vm *vm = loaded_vm();
    conure_value v[20] = {{.i = 50}};
    conure_handle handles[2];
    int calls = 0, destroyed = 0;

    define(vm, "host_descend", "I->I", host_descend, &calls);
    OK(call(vm, "descend", "I->I", v));
    CHECK(v[0].i == 50 && calls == 50);
    OK(conure_set_max_depth(vm, 60));
    v[0].i = 1000;
    FAILS(CONURE_EXCEPTION, "maximum recursion depth", call(vm, "descend", "I->I", v));

    define(vm, "describe", "SPsIo(scale)Ip->SII", describe, NULL);
    OK(call(vm, "use_describe", "->SIISII", v));
    CHECK(is(v[0].s, "<a>") && v[1].i == 2 && v[2].i == 10);
    CHECK(is(v[3].s, "<z>") && v[4].i == 0 && v[5].i == -1);

    define(vm, "misbehave", "I->S", misbehave, NULL);
    OK(attempt(vm, 0, v));
    CHECK(is(v[0].s, "from C"));
    OK(attempt(vm, 1, v));
    OK(conure_get_value(vm, v[1].p, CONURE_INT, &v[1]));
    CHECK(is(v[0].s, "it failed") && v[1].i == 77);
    FAILS(CONURE_EXIT, "status 77", attempt(vm, 2, v));
    OK(attempt(vm, 3, v));
    CHECK(is(v[0].s, "a host function returned status 3"));
    OK(attempt(vm, 4, v));
    CHECK(strstr(v[0].s.data, "cannot be freed"));
    OK(attempt(vm, 5, v));
    CHECK(is(v[0].s, "made in C"));
    OK(attempt(vm, 6, v));
    CHECK(is(v[0].s, "recovered"));
    v[0].i = 0;
    FAILS(CONURE_EXCEPTION, "from C", call(vm, "misbehave", "I->", v));

    define(vm, "remember", "P->P", remember, handles);
    v[0].i = 8;
    OK(call(vm, "remember", "I->I", v));
    FAILS(CONURE_MISUSE, "released", conure_release(vm, handles[0]));
    OK(conure_get_value(vm, handles[1], CONURE_INT, &v[1]));
    CHECK(v[0].i == 8 && v[1].i == 8);

    define(vm, "sum", "IIIIIIIIIIIIIIIIIIII->I", sum_of_twenty, NULL);
    for (int i = 0; i < 20; i++) v[i].i = i;
    OK(call(vm, "sum", "IIIIIIIIIIIIIIIIIIII->I", v));
    CHECK(v[0].i == 190);

    FAILS(CONURE_MISUSE, "malformed", conure_function_new(vm, "Pf->", remember, &destroyed, count_destruction, handles));
    for (int i = 0; i < 2; i++) OK(conure_function_new(vm, "P->P", remember, &destroyed, count_destruction, &handles[i]));
    OK(conure_release(vm, handles[0]));
    CHECK(destroyed == 0);
    OK(conure_collect(vm));
    CHECK(destroyed == 1);
    conure_vm_free(vm);
    CHECK(destroyed == 2);
    return 0;
}
