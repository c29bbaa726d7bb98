use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use tempfile::{TempDir, tempdir};

use super::lock::LOCK_NAME;
use super::{Rules, Transaction};
use crate::error::{ErrorKind, Remedy, Result};

type Contents = BTreeMap<String, String>;

/// Everything below `root` by its relative path. A folder's text is empty.
fn contents(root: &Path) -> Contents {
    let mut found = Contents::new();
    for entry in root.read_dir().unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            found.extend(contents(&entry.path()).into_iter().map(|(inner, text)| (format!("{name}/{inner}"), text)));
        }
        found.insert(name, fs::read_to_string(entry.path()).unwrap_or_default());
    }
    found
}

fn files(list: &[(&str, &str)]) -> Contents {
    list.iter().map(|&(name, text)| (name.to_owned(), text.to_owned())).collect()
}

const OLD: [(&str, &str); 4] = [("a", "old a"), ("b", "old b"), ("obsolete", "old obsolete"), ("notes", "mine")];
const NEW: [(&str, &str); 4] = [("a", "new a"), ("b", "new b"), ("c", "new c"), ("notes", "mine")];

fn folder_with(list: &[(&str, &str)]) -> TempDir {
    let folder = tempdir().unwrap();
    for (name, text) in list {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

const REPLACE: bool = true;

fn staged(folder: &Path, names: &[&str], replace: bool) -> Transaction {
    let mut transaction = Transaction::new(folder, Rules::new(replace, Vec::new()));
    for name in names {
        let file = transaction.add_file(&folder.join(name)).unwrap();
        write!(file.create().unwrap(), "new {name}").unwrap();
    }
    transaction
}

/// Replaces `OLD` by `NEW`, while the steps that `fails` picks fail. They are counted from 0.
fn replace(folder: &Path, fails: impl Fn(usize) -> bool) -> Result<Vec<String>> {
    let mut steps = 0..;
    let mut step = || if fails(steps.next().unwrap()) { Err(io::Error::other("injected")) } else { Ok(()) };
    let mut transaction = staged(folder, &["a", "b", "c"], REPLACE);
    let obsolete = folder.join("obsolete");
    transaction.remove(folder, Box::new(move || Ok(vec![obsolete.clone()]))).unwrap();
    Transaction::commit_steps(&[transaction], &mut step)
}

/// The file that each step is for: making the backup folder, three moves out, and three moves in.
const STEPS: [&str; 7] = ["a", "a", "b", "obsolete", "c", "b", "a"];

#[test]
fn a_failure_at_any_step_restores_the_old_files_and_names_the_file() {
    for (failing, name) in STEPS.into_iter().enumerate() {
        let folder = folder_with(&OLD);
        let error = replace(folder.path(), |step| step == failing).unwrap_err();
        assert_eq!(error.to_string(), format!("{}: cannot write: injected", folder.path().join(name).display()));
        assert_eq!((error.kind(), contents(folder.path())), (ErrorKind::Io, files(&OLD)), "step {failing}");
    }
    let folder = folder_with(&OLD);
    assert_eq!((replace(folder.path(), |_| false).unwrap(), contents(folder.path())), (vec![], files(&NEW)));
}

#[test]
fn a_failed_rollback_keeps_every_old_file_and_says_where() {
    // Undoing takes one step for each move so far.
    for (first, second) in (2..STEPS.len()).flat_map(|first| (first + 1..2 * first).map(move |second| (first, second)))
    {
        for keeps_failing in [false, true] {
            let folder = folder_with(&OLD);
            let fails = |step| step == first || step == second || (keeps_failing && step > second);
            let message = replace(folder.path(), fails).unwrap_err().to_string();
            let backup = Path::new(message.split_once("could not be put back are in ").expect(&message).1);
            for (name, text) in OLD {
                let copies = [folder.path(), backup].map(|folder| fs::read_to_string(folder.join(name)).ok());
                assert!(copies.contains(&Some(text.to_owned())), "{name} is lost after steps {first} and {second}");
            }
            let in_place = ["a", "b", "c", "obsolete"].map(|name| fs::read_to_string(folder.path().join(name)));
            let has = |age| in_place.iter().flatten().any(|text| text.starts_with(age));
            assert!(!(has("old") && has("new")), "the outputs are mixed after steps {first} and {second}");
            assert_eq!(has("new"), message.contains("could not be removed again"), "{message}");
        }
    }
}

#[test]
fn an_old_file_that_cannot_be_deleted_afterwards_is_a_warning() {
    for (failing, old) in (STEPS.len()..).zip(&OLD[..3]) {
        let folder = folder_with(&OLD);
        let warnings = replace(folder.path(), |step| step == failing).unwrap();
        let backup = Path::new(warnings[0].split_once("are in ").unwrap().1);
        assert_eq!(contents(backup), files(&[*old]));
        fs::remove_dir_all(backup).unwrap();
        assert_eq!(contents(folder.path()), files(&NEW));
    }
}

#[test]
fn a_single_file_and_a_new_folder_each_take_one_step() {
    for (inner, names, name) in [("", &["a"][..], "a"), ("deep/er", &["a", "b"], "deep/er")] {
        let folder = folder_with(&OLD);
        let transaction = || staged(&folder.path().join(inner), names, REPLACE);
        let failed = Transaction::commit_steps(&[transaction()], &mut || Err(io::Error::other("injected")));
        assert_eq!(failed.unwrap_err().path(), Some(&*folder.path().join(name)));
        assert_eq!(contents(folder.path()), files(&OLD));
        let mut steps = 0;
        let mut count = || {
            steps += 1;
            Ok(())
        };
        Transaction::commit_steps(&[transaction()], &mut count).unwrap();
        assert_eq!((steps, fs::read_to_string(folder.path().join(inner).join("a")).unwrap()), (1, "new a".to_owned()));
    }
}

#[test]
fn a_file_that_another_program_creates_during_the_commit_is_not_overwritten() {
    let folder = tempdir().unwrap();
    let transaction = staged(folder.path(), &["a", "b"], !REPLACE);
    let result = Transaction::commit_steps(&[transaction], &mut || fs::write(folder.path().join("a"), "theirs"));
    let error = result.unwrap_err();
    assert_eq!((error.kind(), error.remedy()), (ErrorKind::AlreadyExists, Some(Remedy::Replace)));
    assert_eq!(contents(folder.path()), files(&[("a", "theirs")]));
}

#[test]
fn the_folder_is_locked_at_every_step_even_if_a_killed_export_left_its_lock_file() {
    let folder = folder_with(&[&OLD[..], &[(LOCK_NAME, "")]].concat());
    let is_unlocked = |_| fs::File::open(folder.path().join(LOCK_NAME)).map_or(true, |file| file.try_lock().is_ok());
    assert_eq!((replace(folder.path(), is_unlocked).unwrap(), contents(folder.path())), (vec![], files(&NEW)));
}

#[test]
fn a_failure_in_a_later_folder_restores_the_earlier_ones() {
    let base = tempdir().unwrap();
    for name in ["one", "two"] {
        fs::create_dir(base.path().join(name)).unwrap();
        fs::write(base.path().join(name).join("a"), "old").unwrap();
    }
    let before = contents(base.path());
    // An existing folder takes three steps: making the backup folder, a move out and a move in. A new one takes one.
    for failing in 0..7 {
        let mut steps = 0..;
        let mut step = || if steps.next() == Some(failing) { Err(io::Error::other("injected")) } else { Ok(()) };
        Transaction::commit_steps(&[staged(base.path(), &["one/a", "new/a", "two/a"], REPLACE)], &mut step)
            .unwrap_err();
        assert_eq!(contents(base.path()), before, "step {failing}");
    }
}

#[test]
fn only_the_staging_folders_of_ended_processes_are_removed() {
    let folder = tempdir().unwrap();
    let running = staged(folder.path(), &["a"], REPLACE);
    let killed = [".kineograph-aB3xY9/new/0/a.png", ".kineograph-aB3xY9/in-use", ".kineograph-000000/new/a.png"];
    let users = [".kineograph-notes/new/a.txt", ".kineograph-config/new/a.txt", ".kineograph-config/mine.txt"];
    for name in killed.iter().chain(&users) {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), "").unwrap();
    }
    Transaction::commit(&[staged(folder.path(), &["b"], REPLACE)]).unwrap();
    Transaction::commit(&[running]).unwrap();
    let top: Vec<_> = contents(folder.path()).into_keys().filter(|name| !name.contains('/')).collect();
    assert_eq!(top, [".kineograph-config", ".kineograph-notes", "a", "b"]);
}
