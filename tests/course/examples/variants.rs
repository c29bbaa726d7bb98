//! Makes every mistake and solves every exercise of the lessons' pages, in a copy of the crate, and runs the result.
//!
//! `scripts/check-lessons --variants` gives it the copy and an empty X display. A variant must stop with the error that
//! its page quotes, or else keep running. The pictures of mistakes are taken afresh: look at them before you commit.

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use kineograph_course::lessons_folder;
use kineograph_course::listing::{Listing, pages};
use lessons::Result;

/// Long enough to open the window and draw.
const RUNNING_TIME: Duration = Duration::from_secs(3);

fn main() -> Result<ExitCode> {
    let copy = env::args().nth(1).ok_or("usage: variants COPY [PART_OF_A_DIFF]")?;
    let copy = Path::new(&copy);
    let filter = env::args().nth(2).unwrap_or_default();
    let mut status = ExitCode::SUCCESS;
    for page in pages() {
        let example = page.path.file_stem().unwrap_or_default().display().to_string();
        let listings = page.listings();
        for (index, diff) in listings.iter().enumerate() {
            if diff.language != "diff" || !(example.contains(&filter) || diff.code.contains(&filter)) {
                continue;
            }
            let quoted = listings.get(index + 1).filter(|next| next.words == ["error"]).map(|next| next.code);
            let file = copy.join(diff.words[0]);
            fs::write(&file, diff.patched()?)?;
            let error = run(copy, &example, diff);
            fs::write(&file, diff.source())?;
            let error = error?;
            let is_as_told = match (quoted, &error) {
                (Some(quoted), Some(error)) => {
                    words(quoted).split("...").all(|part| words(error).contains(part.trim()))
                }
                (quoted, error) => quoted.is_none() && error.is_none(),
            };
            println!("{} {example}, block {index}", if is_as_told { "ok    " } else { "FAILED" });
            if !is_as_told {
                println!("{}\n{}", diff.code, error.as_deref().unwrap_or("It kept running."));
                status = ExitCode::FAILURE;
            }
        }
    }
    Ok(status)
}

/// Pages wrap long messages.
fn words(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// Returns the compiler's or the program's message, if either stops.
fn run(copy: &Path, example: &str, diff: &Listing<'_>) -> Result<Option<String>> {
    let build = Command::new("cargo").args(["build", "--quiet", "--example", example]).current_dir(copy).output()?;
    if !build.status.success() {
        return Ok(Some(String::from_utf8_lossy(&build.stderr).into()));
    }
    let program = copy.join("target/debug/examples").join(example);
    let mut child = Command::new(program).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    thread::sleep(RUNNING_TIME);
    if child.try_wait()?.is_some() {
        return Ok(Some(String::from_utf8_lossy(&child.wait_with_output()?.stderr).into()));
    }
    let picture = diff.words.get(1).map(|name| lessons_folder().join(format!("pages/pictures/{name}.png")));
    let options = ["-window", "root", "-resize", "50%", "-strip"];
    let taken = picture.map(|picture| Command::new("import").args(options).arg(picture).status());
    child.kill()?;
    child.wait()?;
    if taken.transpose()?.is_some_and(|status| !status.success()) {
        return Err("ImageMagick's `import` took no picture".into());
    }
    Ok(None)
}
