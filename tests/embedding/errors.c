/* Each failure has its status and its message, and leaves the VM usable. */
#include "check.h"

static void exceptions_and_exits(conure_vm *vm) {
    conure_value value = {.i = 5};
    conure_handle exception;
    FAILS(CONURE_EXCEPTION, "it failed", call(vm, "fail", "I->", &value));
    const char *inner = strstr(conure_error_backtrace(vm), "'raise' (library.pir:");
    CHECK(inner && strstr(inner, "\ncalled from Sub 'fail' (library.pir:"));
    OK(conure_error_exception(vm, &exception));
    OK(conure_get(vm, exception, conure_text("payload"), CONURE_INT, &value));
    CHECK(value.i == 5);
    FAILS(CONURE_EXIT, "status 5", call(vm, "leave", "I->", &value));
    CHECK(conure_exit_status(vm) == 5 && !*conure_error_backtrace(vm));
}

static void bad_code(conure_vm *vm) {
    const char *source = ".sub broken\n  no_such_op 1\n.end\n";
    FAILS(CONURE_REFUSED, "typo.pir:2", conure_load_memory(vm, "typo.pir", source, strlen(source)));
    FAILS(CONURE_REFUSED, "cut.pbc", conure_load_memory(vm, "cut.pbc", source, 5));
    FAILS(CONURE_REFUSED, "cannot read 'absent.pir'", conure_load_file(vm, "absent.pir"));
}

static void bad_signatures(conure_vm *vm) {
    const char *texts[] = {"", "II", "X->", "I->I->I", "If->", "IPi->", "Ps->", "->Pf", "Io->", "->Ip",
                           "I(a->", "I(a)I->", "Sn->", "SnI(a)->", "->PsI", "é->"};
    conure_signature made;
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        FAILS(CONURE_MISUSE, "malformed signature", conure_signature_new(vm, texts[i], &made));
}

static void bad_handles(conure_vm *vm) {
    conure_vm *other = loaded_vm();
    conure_handle add = sub(vm, "add"), stale = sub(vm, "add"), foreign = sub(other, "add");
    conure_signature shape = signature(vm, "II->I");
    conure_value v[4] = {{.i = 0}};
    OK(conure_release(vm, stale));
    sub(vm, "add");
    FAILS(CONURE_MISUSE, "released", conure_release(vm, stale));
    FAILS(CONURE_MISUSE, "released", conure_call(vm, stale, shape, v, v));
    FAILS(CONURE_MISUSE, "another VM", conure_call(vm, foreign, shape, v, v));
    FAILS(CONURE_MISUSE, "signature", conure_call(vm, add, signature(other, "II->I"), v, v));
    FAILS(CONURE_MISUSE, "signature", conure_call(vm, add, 0, v, v));
    FAILS(CONURE_MISUSE, "signature", conure_call(vm, add, add, v, v));
    FAILS(CONURE_EXCEPTION, "Null PMC", conure_call(vm, CONURE_NULL, shape, v, v));
    v[3].p = stale;
    FAILS(CONURE_MISUSE, "released", call(vm, "reverse", "INSP->", v));
    FAILS(CONURE_MISUSE, "no sub named 'absent'", conure_find_sub(vm, "absent", &stale));
    FAILS(CONURE_MISUSE, "conure_type", conure_get_value(vm, add, (conure_type)0, v));
    FAILS(CONURE_MISUSE, "Not a throwable", conure_throw_exception(vm, add));
    conure_vm_free(other);
}

static void null_pointers(conure_vm *vm) {
    conure_value v[2] = {{.i = 0}};
    conure_handle add = sub(vm, "add");
    conure_signature shape = signature(vm, "II->I");
    FAILS(CONURE_MISUSE, "`arguments`", conure_call(vm, add, shape, NULL, v));
    FAILS(CONURE_MISUSE, "`results`", conure_call(vm, add, shape, v, NULL));
    FAILS(CONURE_MISUSE, "`name`", conure_find_sub(vm, NULL, &add));
    FAILS(CONURE_MISUSE, "null pointer", conure_find_sub(vm, "add", NULL));
    FAILS(CONURE_MISUSE, "`path`", conure_load_file(vm, NULL));
    FAILS(CONURE_MISUSE, "`bytes`", conure_load_memory(vm, "a.pir", NULL, 1));
    FAILS(CONURE_MISUSE, "`module`", conure_module_load(vm, NULL));
    FAILS(CONURE_MISUSE, "`writer`", conure_redirect_stdout(vm, NULL, NULL));
    FAILS(CONURE_MISUSE, "`function`", conure_function_new(vm, "->", NULL, NULL, NULL, &add));
    CHECK(conure_call(NULL, add, shape, v, v) == CONURE_MISUSE && *conure_error_message(NULL));
    CHECK(conure_vm_free(NULL) == CONURE_OK);
    conure_module_free(NULL);
}

int main(void) {
    conure_vm *vm = loaded_vm();
    CHECK(!*conure_error_message(vm));
    for (int round = 0; round < 2; round++) {
        exceptions_and_exits(vm);
        bad_code(vm);
        bad_signatures(vm);
        bad_handles(vm);
        null_pointers(vm);
        conure_value v[2] = {{.i = 1}, {.i = 2}};
        OK(call(vm, "add", "II->I", v));
        CHECK(v[0].i == 3);
    }
    return conure_vm_free(vm);
}
