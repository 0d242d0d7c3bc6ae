//! Constants that programs include, but that the VM itself never names.

macro_rules! includes {
    ($($file:literal { $($name:ident $value:literal,)* })*) => {
        pub(super) const INCLUDES: &[super::Include] =
            &[$(($file, &[$((stringify!($name), $value)),*])),*];
    };
}

includes! {
    "call_bits.pasm" {
        PARROT_ARG_INTVAL 0, PARROT_ARG_STRING 1, PARROT_ARG_PMC 2, PARROT_ARG_FLOATVAL 3,
        PARROT_ARG_TYPE_MASK 15, PARROT_ARG_CONSTANT 16, PARROT_ARG_FLATTEN 32,
        PARROT_ARG_SLURPY_ARRAY 32, PARROT_ARG_OPTIONAL 128, PARROT_ARG_OPT_FLAG 256,
        PARROT_ARG_NAME 512, PARROT_ARG_LOOKAHEAD 1024, PARROT_ARG_INVOCANT 2048,
        PARROT_ARG_CALL_SIG 4096,
    }
    "cloneflags.pasm" {
        PARROT_CLONE_CODE 1, PARROT_CLONE_GLOBALS 2, PARROT_CLONE_RUNOPS 4,
        PARROT_CLONE_INTERP_FLAGS 8, PARROT_CLONE_HLL 16, PARROT_CLONE_CLASSES 32,
        PARROT_CLONE_LIBRARIES 64, PARROT_CLONE_CC 128, PARROT_CLONE_DEFAULT 127,
    }
    "dlopenflags.pasm" {
        Parrot_dlopen_global_FLAG 1,
    }
    "except_types.pasm" {
        EXCEPTION_TYPE_ALL_MASK 65535,
    }
    "interpcores.pasm" {
        PARROT_SLOW_CORE 0, PARROT_FUNCTION_CORE 0, PARROT_FAST_CORE 1, PARROT_EXEC_CORE 32,
        PARROT_GC_DEBUG_CORE 64, PARROT_DEBUGGER_CORE 128, PARROT_PROFILING_CORE 352,
        PARROT_SUBPROF_SUB_CORE 512, PARROT_SUBPROF_HLL_CORE 513, PARROT_SUBPROF_OPS_CORE 514,
    }
    "interpdebug.pasm" {
        PARROT_NO_DEBUG 0, PARROT_MEM_STAT_DEBUG_FLAG 1, PARROT_BACKTRACE_DEBUG_FLAG 2,
        PARROT_JIT_DEBUG_FLAG 4, PARROT_START_DEBUG_FLAG 8, PARROT_THREAD_DEBUG_FLAG 16,
        PARROT_EVAL_DEBUG_FLAG 32, PARROT_REG_DEBUG_FLAG 64, PARROT_CTX_DESTROY_DEBUG_FLAG 128,
        PARROT_GC_DETAIL_DEBUG_FLAG 256, PARROT_MEM_DETAIL_DEBUG_FLAG 512,
        PARROT_ALL_DEBUG_FLAGS 65535,
    }
    "interpflags.pasm" {
        PARROT_NO_FLAGS 0, PARROT_BOUNDS_FLAG 4, PARROT_PROFILE_FLAG 8, PARROT_GC_DEBUG_FLAG 16,
        PARROT_EXTERN_CODE_FLAG 256, PARROT_DESTROY_FLAG 512, PARROT_IS_THREAD 4096,
        PARROT_THR_FLAG_NEW_PMC 8192, PARROT_THR_THREAD_POOL 16384,
    }
    "interptrace.pasm" {
        PARROT_NO_TRACE 0, PARROT_TRACE_OPS_FLAG 1, PARROT_TRACE_FIND_METH_FLAG 2,
        PARROT_TRACE_SUB_CALL_FLAG 4, PARROT_TRACE_CORO_STATE_FLAG 8, PARROT_TRACE_OPS_PMC_FLAG 16,
        PARROT_TRACE_ARRAY_STATE_FLAG 32, PARROT_ALL_TRACE_FLAGS 65535,
    }
    "longopt.pasm" {
        OPTION_REQUIRED_FLAG 1, OPTION_OPTIONAL_FLAG 2,
    }
    "packfile_annotation_keytype.pasm" {}
    "packfile_segments.pasm" {
        PF_DIR_SEG 0, PF_UNKNOWN_SEG 1, PF_CONST_SEG 2, PF_BYTEC_SEG 3, PF_DEBUG_SEG 4,
        PF_ANNOTATIONS_SEG 5, PF_MAX_SEG 6,
    }
    "pmctypes.pasm" {
        default 0, Null 1, Env 2, Key 3, UnManagedStruct 4, ManagedStruct 5, Exception 6,
        ParrotLibrary 7, ParrotInterpreter 8, LexPad 9, Timer 10, Pointer 11, Sub 12, Coroutine 13,
        EventHandler 14, Continuation 15, ExceptionHandler 16, NCI 17, BigInt 18, BigNum 19,
        Complex 20, FixedIntegerArray 21, ResizableIntegerArray 22, Iterator 23, ArrayIterator 24,
        HashIterator 25, OrderedHashIterator 26, StringIterator 27, FixedStringArray 28,
        ResizableStringArray 29, Hash 30, LexInfo 31, NameSpace 32, OrderedHash 33, OpLib 34,
        Opcode 35, CallContext 36, AddrRegistry 37, Alarm 38, ByteBuffer 39, Capture 40, Class 41,
        PMCProxy 42, Exporter 43, FixedBooleanArray 44, ResizableBooleanArray 45,
        FixedFloatArray 46, ResizableFloatArray 47, FixedPMCArray 48, ResizablePMCArray 49,
        MultiSub 50, Handle 51, FileHandle 52, Socket 53, StringHandle 54, HashIteratorKey 55,
        ImageIOFreeze 56, ImageIOSize 57, ImageIOStrings 58, ImageIOThaw 59, IMCCompiler 60,
        MappedByteArray 61, NativePCCMethod 62, Object 63, OS 64, Packfile 65,
        PackfileAnnotation 66, PackfileOpMap 67, PackfileSegment 68, PackfileAnnotations 69,
        PackfileConstantTable 70, PackfileDirectory 71, PackfileRawSegment 72,
        PackfileBytecodeSegment 73, PackfileDebug 74, PackfileView 75, PMCList 76, Proxy 77, Ptr 78,
        PtrBuf 79, PtrObj 80, Role 81, scalar 82, Float 83, Integer 84, String 85, Boolean 86,
        Scheduler 87, SchedulerMessage 88, Sockaddr 89, StringBuilder 90, StructView 91, Task 92,
        Callback 93, Undef 94, core_max 95,
    }
    "signal.pasm" {
        SIGHUP 1, SIGINT 2, SIGQUIT 3, SIGILL 4, SIGTRAP 5, SIGABRT 6, SIGBUS 7, SIGFPE 8,
        SIGKILL 9, SIGUSR1 10, SIGSEGV 11, SIGUSR2 12, SIGPIPE 13, SIGALRM 14, SIGTERM 15,
        SIGSTKFLT 16, SIGCHLD 17, SIGCONT 18, SIGSTOP 19, SIGTSTP 20, SIGTTIN 21, SIGTTOU 22,
        SIGURG 23, SIGXCPU 24, SIGXFSZ 25, SIGVTALRM 26, SIGPROF 27, SIGWINCH 28, SIGIO 29,
        SIGPWR 30, SIGSYS 31, SIGNUM32 32, SIGNUM33 33, SIGRTMIN 34, SIGNUM35 35, SIGNUM36 36,
        SIGNUM37 37, SIGNUM38 38, SIGNUM39 39, SIGNUM40 40, SIGNUM41 41, SIGNUM42 42, SIGNUM43 43,
        SIGNUM44 44, SIGNUM45 45, SIGNUM46 46, SIGNUM47 47, SIGNUM48 48, SIGNUM49 49, SIGNUM50 50,
        SIGNUM51 51, SIGNUM52 52, SIGNUM53 53, SIGNUM54 54, SIGNUM55 55, SIGNUM56 56, SIGNUM57 57,
        SIGNUM58 58, SIGNUM59 59, SIGNUM60 60, SIGNUM61 61, SIGNUM62 62, SIGNUM63 63, SIGRTMAX 64,
        SIGIOT 65, SIGCLD 66, SIGPOLL 67,
    }
    "socket.pasm" {
        PIO_PF_LOCAL 0, PIO_PF_UNIX 1, PIO_PF_INET 2, PIO_PF_INET6 3, PIO_PF_MAX 4,
        PIO_SOCK_PACKET 0, PIO_SOCK_STREAM 1, PIO_SOCK_DGRAM 2, PIO_SOCK_RAW 3, PIO_SOCK_RDM 4,
        PIO_SOCK_SEQPACKET 5, PIO_SOCK_MAX 6, PIO_PROTO_TCP 6, PIO_PROTO_UDP 17,
    }
    "timer.pasm" {
        PARROT_TIMER_SEC 0, PARROT_TIMER_USEC 1, PARROT_TIMER_NSEC 2, PARROT_TIMER_REPEAT 3,
        PARROT_TIMER_INTERVAL 4, PARROT_TIMER_RUNNING 5, PARROT_TIMER_HANDLER 6, PARROT_TIMER_MAX 7,
        PARROT_ALARM_TIME 8, PARROT_ALARM_TASK 9,
    }
}
