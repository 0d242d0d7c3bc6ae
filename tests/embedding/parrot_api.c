/* A host written for Parrot's embedding API. Takes a scratch folder. */
#include "check.h"
#include "imcc/api.h"
#include "parrot/api.h"

static Parrot_PMC interp;

static Parrot_String string(const char *text) {
    Parrot_String made;
    CHECK(Parrot_api_string_import_ascii(interp, text, &made));
    return made;
}

static bool contains(Parrot_String string, const char *words) {
    char *text;
    CHECK(Parrot_api_string_export_ascii(interp, string, &text));
    bool is_found = text && strstr(text, words);
    CHECK(Parrot_api_string_free_exported_ascii(interp, text));
    return is_found;
}

static bool shows(Parrot_PMC pmc, const char *words) {
    Parrot_String text;
    return Parrot_api_pmc_get_string(interp, pmc, &text) && contains(text, words);
}

static Parrot_PMC make(const char *name) {
    Parrot_PMC key, of_class, made;
    CHECK(Parrot_api_pmc_box_string(interp, string(name), &key));
    CHECK(Parrot_api_pmc_get_class(interp, key, &of_class));
    CHECK(Parrot_api_pmc_new_from_class(interp, of_class, NULL, &made));
    return made;
}

static Parrot_PMC item(Parrot_PMC array, Parrot_Int index) {
    Parrot_PMC found;
    CHECK(Parrot_api_pmc_get_keyed_int(interp, array, index, &found));
    return found;
}

static Parrot_PMC method(Parrot_PMC object, const char *name) {
    Parrot_PMC found;
    CHECK(Parrot_api_pmc_find_method(interp, object, string(name), &found));
    return found;
}

static Parrot_PMC global(const char *name) {
    Parrot_PMC compiler, call, found;
    const char *source = ".sub find\n.param string name\n$P0 = get_global name\n.return ($P0)\n.end";
    CHECK(Parrot_api_get_compiler(interp, string("PIR"), &compiler));
    CHECK(Parrot_api_pmc_new_call_object(interp, &call));
    CHECK(Parrot_api_pmc_setup_signature(interp, call, "PiS->P", compiler, string(source)));
    CHECK(Parrot_api_pmc_invoke(interp, method(compiler, "compile"), call));
    CHECK(Parrot_api_ready_bytecode(interp, item(call, 0), &found));
    CHECK(Parrot_api_pmc_setup_signature(interp, call, "S->P", string(name)));
    CHECK(Parrot_api_pmc_invoke(interp, found, call));
    return item(call, 0);
}

static void bytecode(const char *folder) {
    char path[4096], *bytes, line[64] = "";
    const char *words[] = {"program", "word"};
    Parrot_PMC compiler, code, arguments, old, output = make("StringHandle"), call = make("CallContext");
    Parrot_String image;
    Parrot_Int length;
    CHECK(imcc_get_pir_compreg_api(interp, 1, &compiler));
    CHECK(imcc_compile_file_api(interp, compiler, string("library.pir"), &code));
    snprintf(path, sizeof path, "%s/library.pbc", folder);
    CHECK(Parrot_api_write_bytecode_to_file(interp, code, string(path)));
    CHECK(Parrot_api_load_bytecode_file(interp, string(path), &code));
    CHECK(Parrot_api_serialize_bytecode_pmc(interp, code, &image));
    CHECK(Parrot_api_string_export_ascii(interp, image, &bytes));
    CHECK(Parrot_api_string_byte_length(interp, image, &length));
    CHECK(!Parrot_api_load_bytecode_bytes(interp, (unsigned char *)bytes, -1, &code));
    CHECK(Parrot_api_load_bytecode_bytes(interp, (unsigned char *)bytes, length, &code));
    CHECK(Parrot_api_string_free_exported_ascii(interp, bytes));

    CHECK(Parrot_api_disassemble_bytecode(interp, code, path, 0));
    FILE *listing = fopen(path, "r");
    while (listing && !strstr(line, "count_to") && fgets(line, sizeof line, listing)) continue;
    CHECK(strstr(line, "count_to") && !fclose(listing));

    CHECK(Parrot_api_pmc_setup_signature(interp, call, "PiSS->", output, string("out"), string("w")));
    CHECK(Parrot_api_pmc_invoke(interp, method(output, "open"), call));
    CHECK(Parrot_api_set_stdhandle(interp, output, 1, &old) && !Parrot_api_set_stdhandle(interp, output, 3, &old));
    CHECK(Parrot_api_pmc_wrap_string_array(interp, 2, words, &arguments));
    CHECK(Parrot_api_run_bytecode(interp, code, arguments));
    CHECK(Parrot_api_reset_call_signature(interp, call) && Parrot_api_pmc_push(interp, call, output));
    CHECK(Parrot_api_pmc_invoke(interp, method(output, "readall"), call) && shows(item(call, 0), "program word\n"));
}

static void calls_and_errors(void) {
    Parrot_PMC call = make("CallContext"), exception;
    Parrot_Int is_error, status, whole;
    Parrot_Float fraction;
    Parrot_String message, backtrace;
    CHECK(Parrot_api_pmc_setup_signature(interp, call, "INSP->PSNI", 1L << 40, 0.5, string("s"), call));
    CHECK(Parrot_api_pmc_invoke(interp, global("reverse"), call));
    CHECK(Parrot_api_pmc_get_float(interp, item(call, 2), &fraction) && fraction == 0.5);
    CHECK(Parrot_api_pmc_get_integer(interp, item(call, 3), &whole) && whole == 1L << 40);
    CHECK(item(call, 0) == call && shows(item(call, 1), "s"));
    CHECK(Parrot_api_pmc_setup_signature(interp, call, "SnI->I", string("width"), 7L));
    CHECK(Parrot_api_pmc_invoke(interp, global("area"), call) && shows(item(call, 0), "49"));

    CHECK(!Parrot_api_pmc_setup_signature(interp, call, "Q->"));
    CHECK(Parrot_api_get_result(interp, &is_error, &exception, &status, &message));
    CHECK(is_error && contains(message, "malformed signature") && shows(exception, "malformed"));
    CHECK(Parrot_api_pmc_setup_signature(interp, call, "I->", 3L));
    CHECK(!Parrot_api_pmc_invoke(interp, global("fail"), call));
    CHECK(Parrot_api_get_result(interp, &is_error, &exception, &status, &message));
    CHECK(Parrot_api_get_exception_backtrace(interp, exception, &backtrace));
    CHECK(is_error && status == 1 && contains(message, "it failed") && contains(backtrace, "'raise'"));
    CHECK(!Parrot_api_pmc_invoke(interp, global("leave"), call));
    CHECK(Parrot_api_get_result(interp, &is_error, &exception, &status, &message) && !is_error && status == 3);
    CHECK(Parrot_api_get_result(interp, &is_error, &exception, &status, &message) && !status && !message);
    CHECK(Parrot_api_pmc_setup_signature(interp, call, "I->", 0L) && Parrot_api_pmc_invoke(interp, global("leave"), call));
}

static void values(void) {
    Parrot_PMC hash = make("Hash"), key, value, found;
    Parrot_String text;
    Parrot_Int size;
    wchar_t *wide;
    void *pointer;
    CHECK(Parrot_api_pmc_box_integer(interp, 1, &key) && Parrot_api_pmc_box_float(interp, 1.5, &value));
    CHECK(Parrot_api_pmc_set_integer(interp, key, 2) && Parrot_api_pmc_set_float(interp, value, 2.5));
    CHECK(Parrot_api_pmc_set_keyed(interp, hash, key, value));
    CHECK(Parrot_api_pmc_get_keyed_string(interp, hash, string("2"), &found) && found == value);
    CHECK(Parrot_api_pmc_serialize(interp, hash, &text) && Parrot_api_pmc_deserialize(interp, text, &hash));
    CHECK(Parrot_api_pmc_get_keyed(interp, hash, key, &found) && found != value && shows(found, "2.5"));
    CHECK(Parrot_api_pmc_set_keyed_string(interp, hash, string("prefix"), value));
    CHECK(Parrot_api_set_configuration_hash(interp, hash));
    CHECK(Parrot_api_get_runtime_path(interp, &text) && contains(text, "2.5"));

    CHECK(Parrot_api_set_executable_name(interp, "host") && Parrot_api_add_dynext_search_path(interp, "."));
    CHECK(Parrot_api_toggle_gc(interp, 0) && Parrot_api_toggle_gc(interp, 1));
    CHECK(Parrot_api_set_runcore(interp, "fast", 0) && !Parrot_api_set_runcore(interp, "junk", 0));
    CHECK(Parrot_api_set_compiler(interp, string("mine"), key));
    CHECK(Parrot_api_get_compiler(interp, string("mine"), &found) && found == key);
    CHECK(Parrot_api_pmc_set_keyed_int(interp, hash, 0, interp));

    CHECK(Parrot_api_string_import_wchar(interp, L"é🦜", &text) && contains(text, "é🦜"));
    CHECK(Parrot_api_string_import_binary(interp, (const unsigned char *)"\xe9", 1, "iso-8859-1", &text));
    CHECK(Parrot_api_string_export_wchar(interp, text, &wide) && !wcscmp(wide, L"é") && contains(text, "\xe9"));
    CHECK(Parrot_api_string_free_exported_wchar(interp, wide));

    CHECK(Parrot_api_wrap_pointer(interp, &size, 8, &value));
    CHECK(Parrot_api_unwrap_pointer(interp, value, &pointer, &size) && pointer == &size && size == 8);
    CHECK(!Parrot_api_unwrap_pointer(interp, key, &pointer, &size));
}

int main(int argc, char **argv) {
    Parrot_Init_Args *args;
    GET_INIT_STRUCT(args);
    CHECK(argc == 2 && Parrot_api_make_interpreter(NULL, 0, args, &interp));
    free(args);
    bytecode(argv[1]);
    calls_and_errors();
    values();
    return !Parrot_api_destroy_interpreter(interp);
}
