//! The numbers that select what an interpreter knows about itself.

super::constants! {
    /// The interpreter's int keys.
    InterpreterGlobal in "iglobals.pasm" {
        ClassnameHash = IGLOBALS_CLASSNAME_HASH 0,
        CompregHash = IGLOBALS_COMPREG_HASH 1,
        ArgvList = IGLOBALS_ARGV_LIST 2,
        NciFuncs = IGLOBALS_NCI_FUNCS 3,
        NciFbCb = IGLOBALS_NCI_FB_CB 4,
        NciFbUd = IGLOBALS_NCI_FB_UD 5,
        Interpreter = IGLOBALS_INTERPRETER 6,
        DynLibs = IGLOBALS_DYN_LIBS 7,
        ConfigHash = IGLOBALS_CONFIG_HASH 8,
        LibPaths = IGLOBALS_LIB_PATHS 9,
        PbcLibs = IGLOBALS_PBC_LIBS 10,
        Executable = IGLOBALS_EXECUTABLE 11,
        LoadedPbcs = IGLOBALS_LOADED_PBCS 12,
        Size = IGLOBALS_SIZE 13,
    }
    /// What `interpinfo` reports.
    InterpreterInfo in "interpinfo.pasm" {
        TotalMemAlloc = INTERPINFO_TOTAL_MEM_ALLOC 1,
        TotalMemUsed = INTERPINFO_TOTAL_MEM_USED 2,
        GcMarkRuns = INTERPINFO_GC_MARK_RUNS 3,
        GcCollectRuns = INTERPINFO_GC_COLLECT_RUNS 4,
        ActivePmcs = INTERPINFO_ACTIVE_PMCS 5,
        ActiveBuffers = INTERPINFO_ACTIVE_BUFFERS 6,
        TotalPmcs = INTERPINFO_TOTAL_PMCS 7,
        TotalBuffers = INTERPINFO_TOTAL_BUFFERS 8,
        HeaderAllocsSinceCollect = INTERPINFO_HEADER_ALLOCS_SINCE_COLLECT 9,
        MemAllocsSinceCollect = INTERPINFO_MEM_ALLOCS_SINCE_COLLECT 10,
        TotalCopied = INTERPINFO_TOTAL_COPIED 11,
        ImpatientPmcs = INTERPINFO_IMPATIENT_PMCS 12,
        GcLazyMarkRuns = INTERPINFO_GC_LAZY_MARK_RUNS 13,
        ExtendedPmcs = INTERPINFO_EXTENDED_PMCS 14,
        CurrentRuncore = INTERPINFO_CURRENT_RUNCORE 15,
        Intsize = INTERPINFO_PARROT_INTSIZE 16,
        Floatsize = INTERPINFO_PARROT_FLOATSIZE 17,
        Pointersize = INTERPINFO_PARROT_POINTERSIZE 18,
        Intmax = INTERPINFO_PARROT_INTMAX 19,
        Intmin = INTERPINFO_PARROT_INTMIN 20,
        CurrentCtx = INTERPINFO_CURRENT_CTX 21,
        CurrentSub = INTERPINFO_CURRENT_SUB 22,
        CurrentCont = INTERPINFO_CURRENT_CONT 23,
        CurrentLexpad = INTERPINFO_CURRENT_LEXPAD 24,
        CurrentTask = INTERPINFO_CURRENT_TASK 25,
        ExecutableFullname = INTERPINFO_EXECUTABLE_FULLNAME 26,
        ExecutableBasename = INTERPINFO_EXECUTABLE_BASENAME 27,
        RuntimePrefix = INTERPINFO_RUNTIME_PREFIX 28,
        GcSysName = INTERPINFO_GC_SYS_NAME 29,
        Os = INTERPINFO_PARROT_OS 30,
        OsVersion = INTERPINFO_PARROT_OS_VERSION 31,
        OsVersionNumber = INTERPINFO_PARROT_OS_VERSION_NUMBER 32,
        CpuArch = INTERPINFO_CPU_ARCH 33,
        CpuType = INTERPINFO_CPU_TYPE 34,
        MaxGenerations = INTERPINFO_MAX_GENERATIONS 35,
    }
    /// The warnings that `warningson` turns on.
    Warning in "warnings.pasm" {
        All = PARROT_WARNINGS_ALL_FLAG 255,
        None = PARROT_WARNINGS_NONE_FLAG 0,
        Undef = PARROT_WARNINGS_UNDEF_FLAG 1,
        Io = PARROT_WARNINGS_IO_FLAG 2,
        Platform = PARROT_WARNINGS_PLATFORM_FLAG 4,
        Dynext = PARROT_WARNINGS_DYNEXT_FLAG 8,
        Deprecated = PARROT_WARNINGS_DEPRECATED_FLAG 16,
        Experimental = PARROT_WARNINGS_EXPERIMENTAL_FLAG 32,
    }
    /// The lists of `IGLOBALS_LIB_PATHS`.
    SearchList in "libpaths.pasm" {
        Include = PARROT_LIB_PATH_INCLUDE 0,
        Library = PARROT_LIB_PATH_LIBRARY 1,
        Dynext = PARROT_LIB_PATH_DYNEXT 2,
        Lang = PARROT_LIB_PATH_LANG 3,
        DynExts = PARROT_LIB_DYN_EXTS 4,
        Size = PARROT_LIB_PATH_SIZE 5,
    }
}
