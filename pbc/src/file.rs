//! The `.pbc` file format, as `docs/file-format.md` describes it.
//!
//! Every type that is serialized here is part of the format: its fields and variants keep their
//! order for ever. New data goes in a new section.

use crate::{
    Code, ConstantId, Lexical, Module, MultiType, Op, Sub, SubFlags, SubId, Verified, VerifyError,
    verify,
};
use serde::{Deserialize, Serialize};
use std::{fmt, io, io::Write, os::unix::fs::OpenOptionsExt, path::Path};

/// The version that this build writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 1;

const MAGIC: &[u8; 8] = b"\xFECNR\r\n\x1A\n";
const PARROT_MAGIC: &[u8; 8] = b"\xFEPBC\r\n\x1A\n";
const HEADER_SIZE: usize = 16;

type Tag = &'static [u8; 4];
const OPS: Tag = b"OPS ";
const CONSTANTS: Tag = b"CNST";
const SUBS: Tag = b"SUBS";
const CODE: Tag = b"CODE";
const LINES: Tag = b"LINE";
const ANNOTATIONS: Tag = b"ANNO";
const VARIABLES: Tag = b"VARS";

/// The most bytes that one section may decode to.
const SECTION_LIMIT: usize = (1 << 31) - 1;

/// Why a file cannot be loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileError {
    NotBytecode,
    /// Parrot's own bytecode, which is a different format.
    WrittenByParrot,
    NewerVersion(u32),
    /// It uses an op that this build does not have.
    UnknownOp(String),
    /// It is cut short, changed or malformed, as the text says.
    Damaged(String),
    /// It is well formed, but its module fails verification.
    Invalid(VerifyError),
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const REBUILD: &str = "assemble its source again with `conure -o`";
        match self {
            Self::NotBytecode => {
                write!(f, "this is not a bytecode file; make one with `conure -o`")
            }
            Self::WrittenByParrot => {
                write!(f, "this bytecode was written by Parrot, whose format differs; {REBUILD}")
            }
            Self::NewerVersion(version) => write!(
                f,
                "this bytecode has format version {version}, which is newer than this Conure's \
                 {FORMAT_VERSION}; upgrade Conure, or {REBUILD}"
            ),
            Self::UnknownOp(id) => write!(
                f,
                "this bytecode uses the op {id:?} of a newer Conure; upgrade Conure, or {REBUILD}"
            ),
            Self::Damaged(how) => write!(f, "this bytecode file is damaged ({how}); {REBUILD}"),
            Self::Invalid(error) => write!(f, "this bytecode is invalid ({error}); {REBUILD}"),
        }
    }
}

impl std::error::Error for FileError {}

/// A [`Sub`] without the parts that have sections of their own.
#[derive(Serialize, Deserialize)]
struct SubRecord<'a> {
    name: ConstantId,
    subid: ConstantId,
    hll: ConstantId,
    hll_name: ConstantId,
    namespace: Vec<ConstantId>,
    flags: SubFlags,
    tags: Vec<ConstantId>,
    method: Option<ConstantId>,
    vtable: Option<ConstantId>,
    nsentry: Option<ConstantId>,
    multi: Option<Vec<MultiType>>,
    outer: Option<SubId>,
    instance_of: Option<ConstantId>,
    result: Option<&'a [u8]>,
    lexicals: Vec<Lexical>,
    registers: [u32; 4],
    code_size: usize,
}

impl<'a> SubRecord<'a> {
    fn new(sub: &'a Sub, code_size: usize) -> Self {
        SubRecord {
            name: sub.name,
            subid: sub.subid,
            hll: sub.hll,
            hll_name: sub.hll_name,
            namespace: sub.namespace.clone(),
            flags: sub.flags,
            tags: sub.tags.clone(),
            method: sub.method,
            vtable: sub.vtable,
            nsentry: sub.nsentry,
            multi: sub.multi.clone(),
            outer: sub.outer,
            instance_of: sub.instance_of,
            result: sub.result.as_deref(),
            lexicals: sub.lexicals.clone(),
            registers: sub.registers,
            code_size,
        }
    }

    fn into_sub(self, code: Code) -> Sub {
        Sub {
            name: self.name,
            subid: self.subid,
            hll: self.hll,
            hll_name: self.hll_name,
            namespace: self.namespace,
            flags: self.flags,
            tags: self.tags,
            method: self.method,
            vtable: self.vtable,
            nsentry: self.nsentry,
            multi: self.multi,
            outer: self.outer,
            instance_of: self.instance_of,
            result: self.result.map(Vec::from),
            lexicals: self.lexicals,
            registers: self.registers,
            code,
            lines: Vec::new(),
            annotations: Vec::new(),
            variables: Vec::new(),
        }
    }
}

/// Whether the bytes start as bytecode does, Conure's or Parrot's, and so are not source text.
pub fn is_bytecode(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC[..4]) || bytes.starts_with(&PARROT_MAGIC[..4])
}

/// Equal modules give equal bytes.
pub fn encode(module: &Module) -> Vec<u8> {
    let mut op_ids = Vec::new();
    let mut op_numbers = vec![None; Op::ALL.len()];
    let mut code = Vec::new();
    let mut records = Vec::with_capacity(module.subs.len());
    for sub in &module.subs {
        let start = code.len();
        sub.code.write(&mut code, |op| {
            *op_numbers[op as usize].get_or_insert_with(|| {
                op_ids.push(op.info().id);
                op_ids.len() as u32 - 1
            })
        });
        records.push(SubRecord::new(sub, code.len() - start));
    }

    let mut file = [MAGIC.as_slice(), &FORMAT_VERSION.to_le_bytes(), &[0; 4]].concat();
    let subs = || module.subs.iter();
    for (tag, body) in [
        (OPS, serialize(op_ids)),
        (CONSTANTS, serialize(&module.constants)),
        (SUBS, serialize(records)),
        (CODE, code),
        (LINES, serialize(Vec::from_iter(subs().map(|sub| &sub.lines)))),
        (ANNOTATIONS, serialize(Vec::from_iter(subs().map(|sub| &sub.annotations)))),
        (VARIABLES, serialize(Vec::from_iter(subs().map(|sub| &sub.variables)))),
    ] {
        file.extend(tag);
        file.extend((body.len() as u64).to_le_bytes());
        file.extend(body);
    }
    let checksum = crc32fast::hash(&file[HEADER_SIZE..]);
    file[HEADER_SIZE - 4..HEADER_SIZE].copy_from_slice(&checksum.to_le_bytes());
    file
}

fn serialize(value: impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, bincode::config::standard())
        .expect("plain data can be written to memory")
}

/// Writes the module to `path`, which holds either its old content or all of the new.
pub fn write_file(path: impl AsRef<Path>, module: &Module) -> io::Result<()> {
    replace_file(path.as_ref(), &encode(module), false)
}

/// Writes `bytes` to `path`, which holds either its old content or all of the new.
pub fn replace_file(path: &Path, bytes: &[u8], is_executable: bool) -> io::Result<()> {
    // A link is followed and a device is written to, so that renaming replaces neither.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return std::fs::write(path, bytes);
    }
    let mut options = std::fs::File::options();
    options.write(true).create_new(true).mode(if is_executable { 0o777 } else { 0o666 });
    let directory = path.parent().unwrap_or(Path::new(""));
    let mut file = tempfile::Builder::new().make_in(directory, |path| options.open(path))?;
    file.as_file_mut().write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}

/// Reads and verifies a module. No input makes it panic.
pub fn decode(bytes: &[u8]) -> Result<Verified, FileError> {
    let sections = Sections::split(checked_body(bytes)?)?;
    let op_ids: Vec<&str> = sections.parse(OPS)?;
    let ops = op_ids
        .into_iter()
        .map(|id| Op::from_id(id).ok_or_else(|| FileError::UnknownOp(id.to_owned())))
        .collect::<Result<Vec<_>, _>>()?;

    let records: Vec<SubRecord> = sections.parse(SUBS)?;
    let mut code_bytes = sections.body(CODE)?;
    let mut subs = Vec::with_capacity(records.len());
    for record in records {
        let code = code_bytes.split_off(..record.code_size).and_then(|code| Code::read(code, &ops));
        subs.push(record.into_sub(code.ok_or_else(|| malformed(CODE))?));
    }
    if !code_bytes.is_empty() {
        return Err(malformed(CODE));
    }
    sections.distribute(LINES, &mut subs, |sub| &mut sub.lines)?;
    sections.distribute(ANNOTATIONS, &mut subs, |sub| &mut sub.annotations)?;
    sections.distribute(VARIABLES, &mut subs, |sub| &mut sub.variables)?;
    verify(Module { constants: sections.parse(CONSTANTS)?, subs }).map_err(FileError::Invalid)
}

fn damaged(how: &str) -> FileError {
    FileError::Damaged(how.to_owned())
}

fn malformed(tag: Tag) -> FileError {
    FileError::Damaged(format!("its {} section is missing or malformed", tag.escape_ascii()))
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], FileError> {
    let (taken, rest) = bytes.split_first_chunk().ok_or_else(|| damaged("it is cut short"))?;
    *bytes = rest;
    Ok(*taken)
}

/// What follows the header, once that is found to be right.
fn checked_body(mut bytes: &[u8]) -> Result<&[u8], FileError> {
    if !is_bytecode(bytes) {
        return Err(FileError::NotBytecode);
    }
    match &take(&mut bytes)? {
        MAGIC => {}
        PARROT_MAGIC => return Err(FileError::WrittenByParrot),
        _ => return Err(damaged("its first bytes are changed, as by a transfer in text mode")),
    }
    match u32::from_le_bytes(take(&mut bytes)?) {
        0 => return Err(damaged("its version is 0")),
        1..=FORMAT_VERSION => {}
        newer => return Err(FileError::NewerVersion(newer)),
    }
    if u32::from_le_bytes(take(&mut bytes)?) != crc32fast::hash(bytes) {
        return Err(damaged("its checksum is wrong, so it was changed or cut short"));
    }
    Ok(bytes)
}

struct Sections<'a>(Vec<([u8; 4], &'a [u8])>);

impl<'a> Sections<'a> {
    fn split(mut bytes: &'a [u8]) -> Result<Self, FileError> {
        let mut sections = Vec::new();
        while !bytes.is_empty() {
            let tag = take(&mut bytes)?;
            let size = usize::try_from(u64::from_le_bytes(take(&mut bytes)?));
            let body = size.ok().and_then(|size| bytes.split_off(..size));
            sections.push((tag, body.ok_or_else(|| damaged("a section runs past its end"))?));
        }
        Ok(Sections(sections))
    }

    fn body(&self, tag: Tag) -> Result<&'a [u8], FileError> {
        let section = self.0.iter().find(|(found, _)| found == tag);
        section.map(|&(_, body)| body).ok_or_else(|| malformed(tag))
    }

    fn parse<T: Deserialize<'a>>(&self, tag: Tag) -> Result<T, FileError> {
        let body = self.body(tag)?;
        let config = bincode::config::standard().with_limit::<SECTION_LIMIT>();
        match bincode::serde::borrow_decode_from_slice(body, config) {
            Ok((value, used)) if used == body.len() => Ok(value),
            _ => Err(malformed(tag)),
        }
    }

    /// Gives each sub its list from a section that may be absent.
    fn distribute<T: Deserialize<'a>>(
        &self,
        tag: Tag,
        subs: &mut [Sub],
        field: impl Fn(&mut Sub) -> &mut Vec<T>,
    ) -> Result<(), FileError> {
        if self.body(tag).is_err() {
            return Ok(());
        }
        let lists: Vec<Vec<T>> = self.parse(tag)?;
        if lists.len() != subs.len() {
            return Err(malformed(tag));
        }
        subs.iter_mut().zip(lists).for_each(|(sub, list)| *field(sub) = list);
        Ok(())
    }
}
