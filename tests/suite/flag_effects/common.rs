//! The flags that several kinds of command have.

use serde_json::Value;

use super::case::Case;

pub fn help(case: &Case) {
    for flag in ["-h", "--help"] {
        assert!(
            case.stdout(flag).lines().any(|line| line.starts_with("Usage: kineograph") && line.contains(case.name))
        );
    }
}

pub fn version(case: &Case) {
    for flag in ["-V", "--version"] {
        assert_eq!(case.stdout(flag), concat!("kineograph ", env!("CARGO_PKG_VERSION"), "\n"));
    }
}

pub fn json(case: &Case) {
    let (arguments, pointer) = match case.name {
        "info" => ("grid.png", "/frames/0/width"),
        _ => ("crowd --sprites 3 --frames 1 --software", "/sprites"),
    };
    assert_eq!(case.json(arguments).pointer(pointer), Some(&3.into()));
    assert!(serde_json::from_str::<Value>(&case.stdout(arguments)).is_err());
}
