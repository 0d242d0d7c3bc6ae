mod errors;
mod limits;
mod macros;
mod statements;
mod subs;
mod text;

use conure_pbc::{SubId, Verified, disassemble};
use conure_pir::{Diagnostics, Host, Source, Syntax};

/// Serves `files`, and records the `:immediate` subs that it is asked to run.
#[derive(Default)]
struct TestHost {
    files: Vec<(&'static str, String)>,
    runs: Vec<(Verified, SubId)>,
}

impl Host for TestHost {
    fn find_include(&mut self, name: &str, _: &str) -> Result<Source, String> {
        let (_, text) = self.files.iter().find(|file| file.0 == name).ok_or("no such file")?;
        Ok(source(name, text))
    }

    fn is_compiling_sub(&mut self, subid: &str) -> bool {
        subid == "running"
    }

    fn run_immediate(&mut self, module: Verified, sub: SubId) -> Result<Option<Vec<u8>>, String> {
        let name = module.text(module.sub(sub).name).to_owned();
        self.runs.push((module, sub));
        if name == "fails" { Err("it threw".to_owned()) } else { Ok(Some(name.into())) }
    }
}

impl TestHost {
    fn with(files: &[(&'static str, &str)]) -> TestHost {
        let files = files.iter().map(|&(name, text)| (name, text.to_owned())).collect();
        TestHost { files, runs: Vec::new() }
    }

    fn assemble(&mut self, text: impl AsRef<[u8]>) -> Result<Verified, Diagnostics> {
        conure_pir::assemble(source("test.pir", text), Syntax::Pir, self)
    }
}

fn source(name: &str, text: impl AsRef<[u8]>) -> Source {
    Source { name: name.to_owned(), bytes: text.as_ref().to_vec() }
}

fn assemble(text: impl AsRef<[u8]>) -> Verified {
    TestHost::default().assemble(text).unwrap_or_else(|errors| panic!("{errors}"))
}

fn in_sub(body: &str) -> String {
    format!(".sub main\n{body}\n.end\n")
}

/// The module's listing as one line, without comments.
fn brief(module: &Verified) -> String {
    let listing = disassemble(module);
    let lines = listing.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    Vec::from_iter(lines.map(|line| line.split(" # ").next().unwrap().trim())).join(" | ")
}

/// What the body of a sub assembles to, without the return that ends it.
fn code(body: &str) -> String {
    let brief = brief(&assemble(in_sub(body)));
    let code = brief.trim_start_matches(".sub \"main\" | ").trim_end_matches(" | .end");
    code.trim_suffix(" | .return ()").to_owned()
}

/// The message of the first error.
fn error(text: &str) -> String {
    TestHost::default().assemble(text).unwrap_err().errors.remove(0).message
}
