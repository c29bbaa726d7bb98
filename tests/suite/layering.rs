//! Which modules may use which, as `docs/architecture.md` has it.

use std::path::{Path, PathBuf};

const LIBRARY: &str = "error id geom timing anim skeleton sheet atlas draw particles audio formats gpu scene window";
const PROGRAM: &str = "console values random progress flags trace catalogue figure source bake demos overlay show \
    info export bench viewer args";

fn files(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

/// The code of a module, without its comments and its tests.
fn code(root: &str, module: &str) -> String {
    let files = files(&Path::new(root).join(module)).into_iter().filter(|file| !file.ends_with("tests.rs"));
    let texts: Vec<String> = files.map(|file| std::fs::read_to_string(file).unwrap()).collect();
    let lines = texts.iter().flat_map(|text| text.lines().take_while(|line| *line != "mod tests {"));
    lines.filter(|line| !line.trim_start().starts_with("//")).collect()
}

#[test]
fn a_module_uses_only_those_before_it() {
    for (root, modules) in [("src", LIBRARY), ("src/bin/kineograph", PROGRAM)] {
        let modules: Vec<&str> = modules.split_whitespace().collect();
        for entry in Path::new(root).read_dir().unwrap() {
            let name = entry.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned();
            assert!(modules.contains(&&*name) || ["lib", "main", "bin"].contains(&&*name), "{name} has no place");
        }
        for (index, module) in modules.iter().enumerate() {
            for path in code(root, module).split("crate::").skip(1) {
                let list = path.strip_prefix('{').map(|list| list.split('}').next().unwrap());
                for item in list.map_or(vec![path], |list| list.split(',').collect()) {
                    let used = item.trim().split(|letter: char| !letter.is_alphanumeric()).next().unwrap();
                    assert!(!modules[index + 1..].contains(&used), "{module} uses {used}");
                }
            }
        }
    }
}

#[test]
fn each_dependency_stays_in_its_modules() {
    let homes = [
        ("wgpu::", "gpu scene window"),
        ("winit::", "window"),
        ("kira::", "audio"),
        ("crate::formats", "formats scene"),
    ];
    for (name, allowed) in homes {
        for module in LIBRARY.split(' ').filter(|module| !allowed.contains(module)) {
            assert!(!code("src", module).contains(name), "{module} names {name}");
        }
    }
}
