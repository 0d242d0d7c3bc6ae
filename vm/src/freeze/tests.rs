use super::image::{Field, Image};
use crate::prelude::*;
use crate::{Options, Program};

/// Never replace this: it shows that images of version 1 still open.
const VERSION_1: &[u8] = include_bytes!("../../../tests/images/version_1.image");

/// Images whose checksum is right, so that only the reader's own checks stand in the way.
#[test]
fn an_altered_image_thaws_or_is_refused() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut thawed, mut refused) = (0, 0);
    for _ in 0..500 {
        let mut vm = Vm::new(Options::default());
        let module = vm.assemble(Program::new("greet.pir", ".sub greet\n.end\n")).unwrap();
        vm.load(&module).unwrap();
        let mut image = Image::decode(&mut vm, VERSION_1).unwrap();
        let records = image.records.len();
        for _ in 0..random.usize(1..4) {
            let record = &mut image.records[random.usize(..records)];
            let index = (random.u8(..8) != 0).then(|| random.u32(..=records as u32));
            let field = [Field::Int(random.i64(-1..5)), Field::Str(index), Field::Pmc(index)];
            match (random.usize(..6), random.usize(..record.fields.len().max(1))) {
                (0, _) => record.type_name = random.u32(..=image.type_names.len() as u32),
                (1, _) => record.properties = index,
                (2, at) => record.fields.truncate(at),
                (choice, at) if at < record.fields.len() => record.fields[at] = field[choice - 3],
                (choice, _) => record.fields.push(field[choice - 3]),
            }
        }
        let bytes = image.encode(&mut vm).unwrap();
        match vm.enter(|vm| vm.thaw(&bytes).map(drop)) {
            Ok(()) => thawed += 1,
            Err(_) => refused += 1,
        }
    }
    assert!(thawed > 50 && refused > 50, "{thawed} thawed and {refused} were refused");
}

#[test]
fn any_changed_byte_is_refused() {
    let mut vm = Vm::new(Options::default());
    for at in 0..VERSION_1.len() {
        let mut bytes = VERSION_1.to_vec();
        bytes[at] ^= 0x10;
        let error = vm.enter(|vm| vm.thaw(&bytes).map(drop)).unwrap_err();
        assert!(error.to_string().starts_with("cannot thaw"), "byte {at}: {error}");
    }
}

#[test]
fn an_image_is_written_as_version_1_was() {
    let mut vm = Vm::new(Options::default());
    let image = Image::decode(&mut vm, VERSION_1).unwrap();
    assert_eq!(image.encode(&mut vm).unwrap(), VERSION_1);
}
