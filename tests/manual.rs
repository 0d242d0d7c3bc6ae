//! Runs the examples in `README.md` and `docs/`. `docs/testing.md` says how each kind of block is run.

#[allow(dead_code, reason = "other tests use the rest")]
mod support;

use libtest_mimic::{Arguments, Failed, Trial};
use std::path::{Path, PathBuf};
use support::{Outcome, Scratch};

struct Block<'a> {
    line: usize,
    language: &'a str,
    file: Option<&'a str>,
    text: String,
}

fn project() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn main() -> std::process::ExitCode {
    let entries = ["", "docs"].into_iter().flat_map(|it| project().join(it).read_dir().unwrap());
    let pages = entries.map(|entry| entry.unwrap().path());
    let trials = pages.filter(|path| path.extension().is_some_and(|it| it == "md")).map(|page| {
        Trial::test(page.file_name().unwrap().display().to_string(), move || run_page(&page))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

fn blocks(page: &str) -> Vec<Block<'_>> {
    let (mut lines, mut blocks) = (page.lines().zip(1..), Vec::new());
    while let Some((fence, line)) = lines.find(|(text, _)| text.starts_with("```")) {
        let mut words = fence.trim_start_matches('`').split_whitespace();
        let inside = lines.by_ref().take_while(|(text, _)| *text != "```");
        let text = inside.map(|(text, _)| format!("{text}\n")).collect();
        blocks.push(Block { line, language: words.next().unwrap_or(""), file: words.next(), text });
    }
    blocks
}

fn run_page(page: &Path) -> Result<(), Failed> {
    let (text, scratch) = (std::fs::read_to_string(page)?, Scratch::new());
    for folder in ["benches", "docs", "tests"] {
        std::os::unix::fs::symlink(project().join(folder), scratch.path(folder))?;
    }
    let blocks = blocks(&text);
    for block in &blocks {
        block.file.inspect(|file| _ = scratch.write(file, &block.text));
    }
    for (index, block) in blocks.iter().enumerate() {
        let output = blocks.get(index + 1).filter(|next| next.language == "output");
        run_block(&scratch, block, output).map_err(|why| format!("line {}: {why}", block.line))?;
    }
    Ok(())
}

fn run_block(scratch: &Scratch, block: &Block, output: Option<&Block>) -> Result<(), String> {
    let text = &block.text;
    match block.language {
        "pir" if block.file.is_some() => Ok(()),
        "pir" if text.contains(".sub ") => {
            let printed = succeed(scratch.write("example.pir", text), "conure example.pir")?;
            output.map_or(Ok(()), |expected| compare(&expected.text, &printed))
        }
        "pir" => {
            scratch.write("example.pir", format!(".sub example\n{text}.end\n"));
            succeed(scratch, "conure check example.pir").map(drop)
        }
        "console" => format!("\n{text}").split("\n$ ").skip(1).try_for_each(|step| {
            let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
            compare(expected, &shell(scratch, command).stdout)
        }),
        "sh" => {
            let is_self_contained =
                |it: &&str| it.starts_with("conure ") && !it.contains("--parrot");
            text.lines().filter(is_self_contained).try_for_each(|it| succeed(scratch, it).map(drop))
        }
        _ => Ok(()),
    }
}

/// Standard error is mixed into the output, as on a terminal.
fn shell(scratch: &Scratch, line: &str) -> Outcome {
    let binaries = Path::new(env!("CARGO_BIN_EXE_conure")).parent().unwrap();
    let script = format!("PATH=\"$BINARIES:$PATH\"; exec 2>&1; {line}");
    Outcome::of(scratch.command("sh").env("BINARIES", binaries).args(["-c", &script]))
}

fn succeed(scratch: &Scratch, line: &str) -> Result<String, String> {
    let Outcome { status, stdout, .. } = shell(scratch, line);
    if status == Some(0) { Ok(stdout) } else { Err(format!("`{line}` failed:\n{stdout}")) }
}

/// `...` in what is expected stands for any text.
fn compare(expected: &str, actual: &str) -> Result<(), String> {
    let parts = Vec::from_iter(expected.trim_end().split("...").map(regex_lite::escape));
    let pattern = regex_lite::Regex::new(&format!("(?s)^{}$", parts.join(".*"))).unwrap();
    let wrong = || format!("expected\n{expected}\nbut got\n{actual}");
    pattern.is_match(actual.trim_end()).ok_or_else(wrong)
}
