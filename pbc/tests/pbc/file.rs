use crate::{SAMPLE, assemble, generate};
use conure_pbc::*;
use std::assert_matches;

/// Written once, by the first release. It must open for ever, so it is never made again.
const VERSION_1: &[u8] = include_bytes!("../data/version-1.pbc");

fn with_right_checksum(mut file: Vec<u8>) -> Vec<u8> {
    let checksum = crc32fast::hash(&file[16..]);
    file[12..16].copy_from_slice(&checksum.to_le_bytes());
    file
}

fn position(file: &[u8], bytes: &[u8]) -> usize {
    file.windows(bytes.len()).position(|window| window == bytes).unwrap()
}

#[test]
fn modules_survive_a_round_trip() {
    for module in (0..10).map(generate::module).chain([assemble(SAMPLE), assemble("")]) {
        let file = encode(&module);
        assert!(is_bytecode(&file));
        assert_eq!(decode(&file), Ok(module));
    }
}

#[test]
fn one_source_always_gives_the_same_bytes() {
    assert_eq!(encode(&assemble(SAMPLE)), encode(&assemble(SAMPLE)));
}

#[test]
fn a_file_of_version_1_opens() {
    let module = decode(VERSION_1).unwrap();
    assert_eq!(module.subs[3].result.as_deref(), Some(&b"image"[..]));
    insta::assert_snapshot!(disassemble(&module));
}

#[test]
fn other_files_are_told_apart() {
    assert!(!is_bytecode(b".sub main\n.end\n"));
    assert_eq!(decode(b""), Err(FileError::NotBytecode));
    let parrot = b"\xFEPBC\r\n\x1A\n\x08\0\0\x08\x02\0\x0e\0";
    assert!(is_bytecode(parrot));
    assert_eq!(decode(parrot), Err(FileError::WrittenByParrot));

    let mut newer = VERSION_1.to_vec();
    newer[8] = 200;
    assert_eq!(decode(&newer), Err(FileError::NewerVersion(200)));

    let mut newer_op = VERSION_1.to_vec();
    newer_op[position(VERSION_1, b"if_int")] = b'o';
    assert_eq!(decode(&with_right_checksum(newer_op)), Err(FileError::UnknownOp("of_int".into())));
}

#[test]
fn unknown_and_absent_optional_sections_are_harmless() {
    let extended = [VERSION_1, b"NEXT\x03\0\0\0\0\0\0\0abc"].concat();
    assert_eq!(decode(&with_right_checksum(extended)).unwrap(), decode(VERSION_1).unwrap());

    let stripped = with_right_checksum(VERSION_1[..position(VERSION_1, b"LINE")].to_vec());
    assert!(decode(&stripped).unwrap().subs.iter().all(|sub| sub.lines.is_empty()));
}

#[test]
fn every_cut_and_every_changed_byte_is_noticed() {
    for at in 12..VERSION_1.len() {
        let mut changed = VERSION_1.to_vec();
        changed[at] ^= 0x10;
        assert_matches!(decode(&changed), Err(FileError::Damaged(_)), "byte {at}");
        assert_matches!(decode(&VERSION_1[..at]), Err(FileError::Damaged(_)), "cut at {at}");
    }
}

#[test]
fn mutated_files_with_right_checksums_are_refused_or_sound() {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut opened, mut invalid) = (0, 0);
    for _ in 0..5000 {
        let mut file = VERSION_1.to_vec();
        for _ in 0..rng.usize(1..3) {
            let at = rng.usize(16..file.len());
            let bytes = [file[at] ^ (1 << rng.u8(..8)), rng.u8(..), rng.u8(251..)];
            file[at] = rng.choice(bytes).unwrap();
        }
        match decode(&with_right_checksum(file)) {
            Ok(module) => {
                opened += 1;
                assert!(disassemble(&module).is_ascii());
                verify(merge([module.clone(), module])).unwrap();
            }
            Err(FileError::Invalid(_)) => invalid += 1,
            Err(_) => {}
        }
    }
    assert!(opened > 100 && invalid > 100, "{opened} opened and {invalid} were invalid");
}

#[test]
fn writing_replaces_a_file_whole_and_leaves_nothing_else() {
    let directory = tempfile::tempdir().unwrap();
    let (path, module) = (directory.path().join("out.pbc"), assemble(SAMPLE));
    std::fs::write(&path, "old").unwrap();
    write_file(&path, &module).unwrap();
    assert_eq!(std::fs::read(&path).unwrap(), encode(&module));
    assert!(write_file(directory.path().join("missing/out.pbc"), &module).is_err());
    assert!(write_file(directory.path(), &module).is_err());
    assert_eq!(std::fs::read_dir(&directory).unwrap().count(), 1);
}
