mod file;
mod generate;
mod listing;
mod merge;
mod verify;

use conure_pbc::{SubId, Verified};
use conure_pir::{Host, Source, Syntax};

const SAMPLE: &str = include_str!("../data/sample.pir");

/// Has no files, and says that each `:immediate` sub returned the same image.
struct FixedHost;

impl Host for FixedHost {
    fn find_include(&mut self, _: &str, _: &str) -> Result<Source, String> {
        Err("no such file".to_owned())
    }

    fn run_immediate(&mut self, _: Verified, _: SubId) -> Result<Option<Vec<u8>>, String> {
        Ok(Some(b"image".to_vec()))
    }
}

fn assemble(text: &str) -> Verified {
    let source = Source { name: "sample.pir".to_owned(), bytes: text.into() };
    conure_pir::assemble(source, Syntax::Pir, &mut FixedHost)
        .unwrap_or_else(|errors| panic!("{errors}"))
}

#[test]
fn the_op_reference_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/ops.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, conure_pbc::op_reference()).unwrap();
    }
    let is_current = std::fs::read_to_string(path).unwrap() == conure_pbc::op_reference();
    assert!(is_current, "docs/ops.md is stale; run UPDATE_DOCS=1 cargo test -p conure-pbc");
}
