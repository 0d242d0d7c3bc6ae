//! What `:vtable` can override.

/// The names of the vtable entries, in alphabetical order and separated by spaces.
pub const VTABLE_ENTRIES: &str = "absolute add add_attribute add_float add_int add_method add_parent \
    add_role add_vtable_override assign_pmc assign_string_native clone clone_pmc cmp cmp_num \
    cmp_pmc cmp_string concatenate concatenate_str decrement defined defined_keyed \
    defined_keyed_int defined_keyed_str delete_keyed delete_keyed_int delete_keyed_str destroy \
    divide divide_float divide_int does does_pmc elements exists_keyed exists_keyed_int \
    exists_keyed_str find_method floor_divide floor_divide_float floor_divide_int freeze \
    get_attr_keyed get_attr_str get_bool get_class get_integer get_integer_keyed \
    get_integer_keyed_int get_integer_keyed_str get_iter get_namespace get_number \
    get_number_keyed get_number_keyed_int get_number_keyed_str get_pmc get_pmc_keyed \
    get_pmc_keyed_int get_pmc_keyed_str get_pointer get_pointer_keyed get_pointer_keyed_int \
    get_pointer_keyed_str get_repr get_string get_string_keyed get_string_keyed_int \
    get_string_keyed_str hashvalue i_absolute i_add i_add_float i_add_int i_concatenate \
    i_concatenate_str i_divide i_divide_float i_divide_int i_floor_divide i_floor_divide_float \
    i_floor_divide_int i_modulus i_modulus_float i_modulus_int i_multiply i_multiply_float \
    i_multiply_int i_neg i_repeat i_repeat_int i_subtract i_subtract_float i_subtract_int \
    increment init init_int init_pmc inspect inspect_str instantiate invoke is_equal is_equal_num \
    is_equal_string is_same isa isa_pmc mark modulus modulus_float modulus_int morph multiply \
    multiply_float multiply_int name neg pop_float pop_integer pop_pmc pop_string push_float \
    push_integer push_pmc push_string remove_attribute remove_method remove_parent remove_role \
    remove_vtable_override repeat repeat_int set_attr_keyed set_attr_str set_bool \
    set_integer_keyed set_integer_keyed_int set_integer_keyed_str set_integer_native \
    set_number_keyed set_number_keyed_int set_number_keyed_str set_number_native set_pmc \
    set_pmc_keyed set_pmc_keyed_int set_pmc_keyed_str set_pointer set_pointer_keyed \
    set_pointer_keyed_int set_pointer_keyed_str set_string_keyed set_string_keyed_int \
    set_string_keyed_str set_string_native share shift_float shift_integer shift_pmc shift_string \
    splice substr subtract subtract_float subtract_int thaw thawfinish type unshift_float \
    unshift_integer unshift_pmc unshift_string visit";
