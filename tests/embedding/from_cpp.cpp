// The headers are C++ too, and a lambda can be a host function.
#include <memory>
#include <string>

#include "check.h"
#include "imcc/api.h"

int main() {
    std::unique_ptr<conure_vm, decltype(&conure_vm_free)> owner(loaded_vm(), conure_vm_free);
    conure_vm *vm = owner.get();
    auto greet = [](conure_vm *vm, void *greeting, const conure_value *args, conure_value *results) {
        std::string text = *static_cast<std::string *>(greeting) + std::to_string(args[0].i);
        return conure_copy_string(vm, text.data(), text.size(), &results[0].s);
    };
    auto destroy = [](void *greeting) { delete static_cast<std::string *>(greeting); };
    conure_value values[2];
    OK(conure_function_new(vm, "I->S", greet, new std::string("hello "), destroy, &values[0].p));
    values[1].i = 11;
    OK(call(vm, "attempt", "PI->S", values));
    CHECK(is(values[0].s, "hello 11"));

    Parrot_PMC interp;
    CHECK(Parrot_api_make_interpreter(nullptr, 0, nullptr, &interp) && Parrot_api_destroy_interpreter(interp));
}
