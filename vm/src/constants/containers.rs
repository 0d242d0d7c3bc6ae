//! The numbers that configure iterators and hashes.

super::constants! {
    /// Where an iterator starts.
    Iteration in "iterator.pasm" {
        FromStart = ITERATE_FROM_START 0,
        FromStartKeys = ITERATE_FROM_START_KEYS 1,
        GetNext = ITERATE_GET_NEXT 2,
        GetPrev = ITERATE_GET_PREV 3,
        FromEnd = ITERATE_FROM_END 4,
    }
    /// What a Hash's keys are.
    HashKeyType in "hash_key_type.pasm" {
        Int = Hash_key_type_int 0,
        Cstring = Hash_key_type_cstring 1,
        String = Hash_key_type_STRING 2,
        Pmc = Hash_key_type_PMC 3,
        Ptr = Hash_key_type_ptr 4,
        PmcPtr = Hash_key_type_PMC_ptr 5,
        StringEnc = Hash_key_type_STRING_enc 6,
    }
    /// Types of data; a Hash's values can be ints, strings or PMCs.
    DataType in "datatypes.pasm" {
        Undef = DATATYPE_UNDEF 0,
        Intval = DATATYPE_INTVAL 1,
        Floatval = DATATYPE_FLOATVAL 2,
        String = DATATYPE_STRING 3,
        Pmc = DATATYPE_PMC 4,
        Char = DATATYPE_CHAR 5,
        Short = DATATYPE_SHORT 6,
        Int = DATATYPE_INT 7,
        Long = DATATYPE_LONG 8,
        Longlong = DATATYPE_LONGLONG 9,
        Uchar = DATATYPE_UCHAR 10,
        Ushort = DATATYPE_USHORT 11,
        Uint = DATATYPE_UINT 12,
        Ulong = DATATYPE_ULONG 13,
        Ulonglong = DATATYPE_ULONGLONG 14,
        Float = DATATYPE_FLOAT 15,
        Double = DATATYPE_DOUBLE 16,
        Longdouble = DATATYPE_LONGDOUBLE 17,
        Float128 = DATATYPE_FLOAT128 18,
        Int8 = DATATYPE_INT8 19,
        Int16 = DATATYPE_INT16 20,
        Int32 = DATATYPE_INT32 21,
        Int64 = DATATYPE_INT64 22,
        Uint1 = DATATYPE_UINT1 23,
        Uint4 = DATATYPE_UINT4 24,
        Uint8 = DATATYPE_UINT8 25,
        Uint16 = DATATYPE_UINT16 26,
        Uint32 = DATATYPE_UINT32 27,
        Uint64 = DATATYPE_UINT64 28,
        Void = DATATYPE_VOID 29,
        Ptr = DATATYPE_PTR 30,
        Cstr = DATATYPE_CSTR 31,
        StructPtr = DATATYPE_STRUCT_PTR 32,
        Struct = DATATYPE_STRUCT 33,
        Union = DATATYPE_UNION 34,
        FuncPtr = DATATYPE_FUNC_PTR 35,
        Pshort = DATATYPE_PSHORT 36,
        Pint = DATATYPE_PINT 37,
        Plong = DATATYPE_PLONG 38,
        Sized = DATATYPE_SIZED 39,
        RefFlag = DATATYPE_REF_FLAG 64,
    }
    /// Other names for some of the same numbers.
    DataTypeAlias in "datatypes.pasm" {
        First = enum_first_type 1,
        Bit = DATATYPE_BIT 23,
        Last = enum_last_type 40,
    }
}
