/* Scalars, arrays, hashes, objects and globals. */
#include "check.h"

int main(void) {
    conure_vm *vm = loaded_vm();
    conure_handle pmc, other, size;
    conure_value value;
    conure_string name;
    int64_t count;
    bool answer;

    OK(conure_box(vm, conure_num(1.5), &pmc));
    OK(conure_clone(vm, pmc, &other));
    OK(conure_set_value(vm, pmc, conure_num(2.5)));
    OK(conure_get_value(vm, pmc, CONURE_STRING, &value));
    CHECK(is(value.s, "2.5"));
    OK(conure_get_value(vm, other, CONURE_NUM, &value));
    OK(conure_is_same(vm, pmc, other, &answer));
    OK(conure_type_name(vm, pmc, &name));
    CHECK(value.n == 1.5 && !answer && is(name, "Float"));

    OK(conure_new(vm, conure_text("ResizablePMCArray"), CONURE_NULL, &pmc));
    OK(conure_push(vm, pmc, conure_text("first")));
    OK(conure_set(vm, pmc, conure_int(2), conure_int(7)));
    OK(conure_get(vm, pmc, conure_int(1), CONURE_PMC, &value));
    CHECK(value.p == CONURE_NULL);
    OK(conure_pop(vm, pmc, CONURE_INT, &value));
    CHECK(value.i == 7);
    OK(conure_shift(vm, pmc, CONURE_STRING, &value));
    OK(conure_elements(vm, pmc, &count));
    CHECK(is(value.s, "first") && count == 1);

    OK(conure_box(vm, conure_int(4), &size));
    OK(conure_new(vm, conure_text("Integer"), size, &pmc));
    OK(conure_get_value(vm, pmc, CONURE_INT, &value));
    CHECK(value.i == 4);

    OK(conure_new(vm, conure_text("Hash"), CONURE_NULL, &pmc));
    OK(conure_set(vm, pmc, conure_text("kept"), conure_pmc(other)));
    OK(conure_set(vm, pmc, conure_text("gone"), conure_int(1)));
    OK(conure_delete(vm, pmc, conure_text("gone")));
    OK(conure_exists(vm, pmc, conure_text("gone"), &answer));
    CHECK(!answer);
    OK(conure_iterator(vm, pmc, &other));
    OK(conure_shift(vm, other, CONURE_STRING, &value));
    OK(conure_is_true(vm, other, &answer));
    CHECK(is(value.s, "kept") && !answer);

    OK(conure_set_global(vm, "Settings;table", conure_pmc(pmc)));
    OK(conure_release(vm, pmc));
    OK(conure_collect(vm));
    OK(conure_get_global(vm, ";parrot;Settings;table", &pmc));
    OK(conure_get(vm, pmc, conure_text("kept"), CONURE_NUM, &value));
    OK(conure_get_global(vm, "Nowhere;table", &other));
    CHECK(value.n == 1.5 && other == CONURE_NULL);

    OK(conure_new(vm, conure_text("Geometry;Point"), CONURE_NULL, &pmc));
    OK(conure_set_attribute(vm, pmc, "x", conure_text("12")));
    OK(conure_get_attribute(vm, pmc, "x", CONURE_INT, &value));
    CHECK(value.i == 12);
    OK(conure_get_value(vm, pmc, CONURE_STRING, &value));
    CHECK(is(value.s, "a point"));
    FAILS(CONURE_EXCEPTION, "'y'", conure_get_attribute(vm, pmc, "y", CONURE_INT, &value));
    FAILS(CONURE_EXCEPTION, "not found", conure_new(vm, conure_text("Line"), CONURE_NULL, &pmc));
    return conure_vm_free(vm);
}
