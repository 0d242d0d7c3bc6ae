//! `thaw`: images changed in their records or their bytes, always with the right checksum.

use crate::campaign::Campaign;
use crate::{AWKWARD_INTS, TYPE_NAMES, mutate_bytes, pick, with_checksum};
use conure::{Error, Program};
use fastrand::Rng;
use serde::{Deserialize, Serialize};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

const VERSION_1: &[u8] = include_bytes!("../images/version_1.image");

/// The format of version 1, as a stranger would write it.
#[derive(Clone, Serialize, Deserialize)]
struct Image {
    type_names: Vec<String>,
    strings: Vec<(u32, Vec<u32>)>,
    records: Vec<Record>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Record {
    type_name: u32,
    is_read_only: bool,
    properties: Option<u32>,
    fields: Vec<Field>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Field {
    Int(i64),
    Num(f64),
    Str(Option<u32>),
    Pmc(Option<u32>),
}

#[test]
fn any_image_thaws_to_usable_values_or_is_refused() {
    let format = bincode::config::standard();
    let original: Image = bincode::serde::decode_from_slice(&VERSION_1[16..], format).unwrap().0;
    let program = Program::new("thaw.pir", include_str!("thaw.pir"));
    let module = crate::sandbox(&mut Rng::with_seed(0)).assemble(program).unwrap();
    Campaign::new("image").run(100, |campaign, rng| {
        let mut image = original.clone();
        (0..rng.usize(1..4)).for_each(|_| mutate(rng, &mut image));
        let mut body = bincode::serde::encode_to_vec(&image, format).unwrap();
        if rng.u8(..4) == 0 {
            mutate_bytes(rng, &mut body);
        }
        let bytes = with_checksum(VERSION_1, &body);
        campaign.record(&bytes);
        let outcome = crate::sandbox(rng).run(&module, &[OsStr::from_bytes(&bytes)]);
        !matches!(outcome, Err(Error::Exception { .. }))
    });
}

fn index_below(rng: &mut Rng, count: usize) -> Option<u32> {
    (rng.u8(..8) != 0).then(|| rng.u32(..=count as u32))
}

fn mutate(rng: &mut Rng, Image { type_names, strings, records }: &mut Image) {
    let (string, pmc) = (index_below(rng, strings.len()), index_below(rng, records.len()));
    let int = if rng.bool() { rng.i64(-1..5) } else { *pick(rng, &AWKWARD_INTS) };
    let fields = [Field::Int(int), Field::Num(f64::NAN), Field::Str(string), Field::Pmc(pmc)];
    let record = rng.choice(records).unwrap();
    let at = rng.usize(..=record.fields.len());
    match (rng.u8(..14), record.fields.get_mut(at)) {
        (0, _) => record.properties = pmc,
        (1, _) => record.is_read_only ^= true,
        (2, _) => record.fields.truncate(at),
        (3, _) => rng.choice(strings).unwrap().0 = rng.u32(..8),
        (4, _) => rng.choice(strings).unwrap().1.push(*pick(rng, &[0, 0xD800, 0x11_0000])),
        (5 | 6, _) => {
            record.type_name = type_names.len() as u32;
            type_names.push(pick(rng, &TYPE_NAMES).to_string());
        }
        (7, _) | (_, None) => record.fields.insert(at, *pick(rng, &fields)),
        (8, Some(field)) => *field = *pick(rng, &fields),
        (_, Some(Field::Int(value))) => *value = int,
        (_, Some(Field::Num(value))) => *value = int as f64,
        (_, Some(Field::Str(value))) => *value = string,
        (_, Some(Field::Pmc(value))) => *value = pmc,
    }
}
