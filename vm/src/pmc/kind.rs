//! The list of built-in PMC types. Adding one takes a row here and a `PmcType`.

use super::PmcType;
use crate::types::*;

macro_rules! kinds {
    ($(#[doc = $summary:literal] $name:ident => $behaviour:expr,)*) => {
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

            #[cfg(test)]
            pub const SUMMARIES: &[&str] = &[$($summary,)*];

            pub const fn name(self) -> &'static str {
                match self {
                    $(Kind::$name => stringify!($name),)*
                }
            }

            pub fn from_name(name: impl AsRef<[u8]>) -> Option<Kind> {
                match name.as_ref() {
                    $(name if name == stringify!($name).as_bytes() => Some(Kind::$name),)*
                    _ => None,
                }
            }
        }
    };
}

kinds! {
    // Scalars
    /// What an unset `pmc` holds. Nearly every operation on it throws.
    Null => scalars::Null,
    /// The abstract parent of the scalars.
    scalar => scalars::Scalar,
    /// A value that is not defined, and becomes whatever is stored in it.
    Undef => scalars::Undef,
    /// True or false.
    Boolean => scalars::Boolean,
    /// A 64-bit integer.
    Integer => scalars::Integer,
    /// A double.
    Float => scalars::Float,
    /// A string that can be changed in place.
    String => text::StringPmc,
    /// An integer of any size.
    BigInt => scalars::BigInt,
    /// A decimal number of high precision.
    BigNum => scalars::BigNum,
    /// A pair of doubles, as a complex number.
    Complex => scalars::Complex,

    // Arrays
    /// An array of booleans whose length is set once.
    FixedBooleanArray => arrays::ArrayType::<bool>::FIXED,
    /// An array of ints whose length is set once.
    FixedIntegerArray => arrays::ArrayType::<i64>::FIXED,
    /// An array of nums whose length is set once.
    FixedFloatArray => arrays::ArrayType::<f64>::FIXED,
    /// An array of strings whose length is set once.
    FixedStringArray => arrays::ArrayType::<crate::heap::Str>::FIXED,
    /// An array of PMCs whose length is set once.
    FixedPMCArray => arrays::ArrayType::<crate::heap::Pmc>::FIXED,
    /// An array of booleans that grows.
    ResizableBooleanArray => arrays::ArrayType::<bool>::RESIZABLE,
    /// An array of ints that grows.
    ResizableIntegerArray => arrays::ArrayType::<i64>::RESIZABLE,
    /// An array of nums that grows.
    ResizableFloatArray => arrays::ArrayType::<f64>::RESIZABLE,
    /// An array of strings that grows.
    ResizableStringArray => arrays::ArrayType::<crate::heap::Str>::RESIZABLE,
    /// An array of PMCs that grows.
    ResizablePMCArray => arrays::ArrayType::<crate::heap::Pmc>::RESIZABLE,
    /// A queue with two ends.
    PMCList => arrays::PmcListType,

    // Containers
    /// A table from keys to values.
    Hash => containers::HashType,
    /// A hash whose entries also have positions.
    OrderedHash => containers::OrderedHashType,
    /// A list and a hash in one.
    Capture => containers::CaptureType,
    /// One or more indexes, or the name of a namespace or class.
    Key => containers::KeyType,
    /// Counts PMCs by their identity.
    AddrRegistry => containers::AddrRegistryType,
    /// The abstract parent of the iterators.
    Iterator => containers::IteratorType,
    /// What `iter` gives for an array.
    ArrayIterator => arrays::ArrayIteratorType,
    /// What `iter` gives for a hash.
    HashIterator => containers::HashIteratorType,
    /// One entry, as a hash's iterator yields it.
    HashIteratorKey => containers::HashIteratorKeyType,
    /// What `iter` gives for an OrderedHash.
    OrderedHashIterator => containers::OrderedHashIteratorType,

    // Text
    /// Joins pieces into a string.
    StringBuilder => text::StringBuilder,
    /// What `iter` gives for a String.
    StringIterator => text::StringIterator,
    /// An array of bytes that converts to and from strings.
    ByteBuffer => text::ByteBuffer,

    // Objects
    /// An instance of a class.
    Object => objects::ObjectType,
    /// What `newclass` and `subclass` make.
    Class => objects::ClassType::Class,
    /// The class of a built-in type.
    PMCProxy => objects::ClassType::Proxy,
    /// Methods and attributes that a class can take in.
    Role => objects::ClassType::Role,
    /// A table of globals and of further namespaces.
    NameSpace => objects::NameSpaceType,
    /// Copies globals between namespaces.
    Exporter => objects::ExporterType,
    /// The subs of one name, among which a call chooses by its arguments' types.
    MultiSub => objects::MultiSubType,

    // Control
    /// A sub or a closure.
    Sub => control::SubType::PLAIN,
    /// A sub that carries on after its last `.yield`.
    Coroutine => control::SubType::COROUTINE,
    /// A place in a frame, which a call goes back to.
    Continuation => control::ContinuationType,
    /// What `throw` throws.
    Exception => control::ExceptionType,
    /// A label that catches the exceptions that it chooses.
    ExceptionHandler => control::ExceptionHandlerType,
    /// A method of a built-in type.
    NativePCCMethod => control::NativeMethodType,
    /// The arguments of a call, or a view of a frame.
    CallContext => control::CallContextType,
    /// The lexicals of one call.
    LexPad => control::LexPadType,
    /// The names of a sub's lexicals.
    LexInfo => control::LexInfoType,
    /// The VM, as `getinterp` gives it.
    ParrotInterpreter => control::InterpreterType,

    // Loading
    /// A loaded module.
    PackfileView => loading::PackfileView,
    /// The assembler, as `compreg` gives it.
    IMCCompiler => loading::IMCCompiler,
    /// What `loadlib` gives.
    ParrotLibrary => loading::ParrotLibrary,

    // System
    /// The abstract parent of the handles.
    Handle => system::AbstractHandle,
    /// A file, a pipe or a standard stream.
    FileHandle => system::FileHandle,
    /// A handle that reads and writes a string.
    StringHandle => system::StringHandle,
    /// A compressed file.
    GzipHandle => system::GzipHandle,
    /// A file as an array of bytes.
    MappedByteArray => system::MappedByteArray,
    /// Folders, links and facts about files.
    OS => system::Os,
    /// Tests, copies and renames files.
    File => system::File,
    /// The environment variables, as a hash.
    Env => system::Env,

    // Embedding
    /// A function that the host has defined.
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
