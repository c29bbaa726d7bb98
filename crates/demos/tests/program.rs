//! The program that `cargo run` starts. The app's tests cover the flags and the scenes that the two share.

use std::process::{Command, Output};

fn run(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_kineograph-demos")).args(arguments).output().unwrap()
}

#[test]
fn it_shows_the_showcase_unless_a_demo_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let capture = |command: &[&str]| {
        let path = folder.path().join(format!("{command:?}.png").replace('"', ""));
        let output = run(&[command, &["--software", "--no-overlay", "--capture", path.to_str().unwrap()]].concat());
        assert!(output.status.success(), "{output:?}");
        std::fs::read(path).unwrap()
    };
    let default = capture(&[]);
    assert!(default == capture(&["demo", "showcase"]));
    assert!(default != capture(&["demo", "sequence"]));
}

#[test]
fn another_command_is_pointed_to_the_other_program() {
    for arguments in [&["play", "hero.gif"][..], &["export", "hero.gif", "-o", "hero.json"], &["hero.gif"]] {
        let output = run(arguments);
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8(output.stderr).unwrap().contains("cargo kine"), "{arguments:?}");
    }
}
