//! The list of built-in PMC types. Adding one takes a row here and a `PmcType`.

use super::PmcType;
use crate::types::*;

macro_rules! kinds {
    ($($name:ident => $behaviour:expr,)*) => {
        /// A built-in PMC type, under the name that PIR knows it by.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(clippy::upper_case_acronyms, non_camel_case_types)]
        #[repr(u8)]
        pub(crate) enum Kind {
            $($name,)*
        }

        static VTABLES: [&dyn PmcType; Kind::ALL.len()] = [$(&$behaviour,)*];

        impl Kind {
            pub const ALL: &[Kind] = &[$(Kind::$name,)*];

            pub const fn name(self) -> &'static str {
                match self {
                    $(Kind::$name => stringify!($name),)*
                }
            }

            pub fn from_name(name: &str) -> Option<Kind> {
                match name {
                    $(stringify!($name) => Some(Kind::$name),)*
                    _ => None,
                }
            }
        }
    };
}

kinds! {
    // Scalars
    Null => scalars::Null,
    scalar => scalars::Scalar,
    Undef => scalars::Undef,
    Boolean => scalars::Boolean,
    Integer => scalars::Integer,
    Float => scalars::Float,
    String => text::StringPmc,
    BigInt => scalars::BigInt,
    BigNum => scalars::BigNum,
    Complex => scalars::Complex,

    // Arrays
    FixedBooleanArray => arrays::ArrayType::<bool>::FIXED,
    FixedIntegerArray => arrays::ArrayType::<i64>::FIXED,
    FixedFloatArray => arrays::ArrayType::<f64>::FIXED,
    FixedStringArray => arrays::ArrayType::<crate::heap::Str>::FIXED,
    FixedPMCArray => arrays::ArrayType::<crate::heap::Pmc>::FIXED,
    ResizableBooleanArray => arrays::ArrayType::<bool>::RESIZABLE,
    ResizableIntegerArray => arrays::ArrayType::<i64>::RESIZABLE,
    ResizableFloatArray => arrays::ArrayType::<f64>::RESIZABLE,
    ResizableStringArray => arrays::ArrayType::<crate::heap::Str>::RESIZABLE,
    ResizablePMCArray => arrays::ArrayType::<crate::heap::Pmc>::RESIZABLE,
    PMCList => arrays::PmcListType,

    // Containers
    Hash => containers::HashType,
    OrderedHash => containers::OrderedHashType,
    Capture => containers::CaptureType,
    Key => containers::KeyType,
    AddrRegistry => containers::AddrRegistryType,
    Iterator => containers::IteratorType,
    ArrayIterator => arrays::ArrayIteratorType,
    HashIterator => containers::HashIteratorType,
    HashIteratorKey => containers::HashIteratorKeyType,
    OrderedHashIterator => containers::OrderedHashIteratorType,

    // Text
    StringBuilder => text::StringBuilder,
    StringIterator => text::StringIterator,
    ByteBuffer => text::ByteBuffer,

    // Objects
    Object => objects::ObjectType,
    Class => objects::ClassType::Class,
    PMCProxy => objects::ClassType::Proxy,
    Role => objects::ClassType::Role,
    NameSpace => objects::NameSpaceType,
    Exporter => objects::ExporterType,
    MultiSub => objects::MultiSubType,

    // Control
    Sub => control::SubType::PLAIN,
    Coroutine => control::SubType::COROUTINE,
    Continuation => control::ContinuationType,
    Exception => control::ExceptionType,
    ExceptionHandler => control::ExceptionHandlerType,
    NativePCCMethod => control::NativeMethodType,
    CallContext => control::CallContextType,
    LexPad => control::LexPadType,
    LexInfo => control::LexInfoType,
    ParrotInterpreter => control::InterpreterType,

    // Loading
    PackfileView => loading::PackfileView,
    IMCCompiler => loading::IMCCompiler,
    ParrotLibrary => loading::ParrotLibrary,

    // System
    Handle => system::AbstractHandle,
    FileHandle => system::FileHandle,
    StringHandle => system::StringHandle,
    GzipHandle => system::GzipHandle,
    MappedByteArray => system::MappedByteArray,
    OS => system::Os,
    File => system::File,
    Env => system::Env,

    // Embedding
    HostFunction => crate::host::FunctionType,
}

impl Kind {
    #[inline(always)]
    pub fn vtable(self) -> &'static dyn PmcType {
        VTABLES[self as usize]
    }

    /// This type, its parent, and so on.
    pub fn ancestry(self) -> impl Iterator<Item = Kind> {
        std::iter::successors(Some(self), |kind| kind.vtable().parent())
    }
}

impl crate::Vm {
    /// What `new` makes of a built-in type, whatever the HLL.
    pub(crate) fn new_pmc(&mut self, kind: Kind) -> crate::prelude::Result<crate::heap::Pmc> {
        kind.vtable().instantiate(self, kind, None)
    }
}
