//! Which modules may use which, as `docs/architecture.md` has it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use crate::imports::{self, ModulePath, Uses};

type Graph = BTreeMap<ModulePath, Uses>;

static LIBRARY: LazyLock<Graph> = LazyLock::new(|| imports::graph(Path::new("src/lib.rs")));
static PROGRAM: LazyLock<Graph> = LazyLock::new(|| imports::graph(Path::new("src/bin/kineograph/main.rs")));

/// Top-level modules, from the lowest layer to the highest.
const LIBRARY_LAYERS: &str =
    "error id fs web geom timing anim skeleton map sheet atlas stream draw particles audio formats gpu scene window";
const PROGRAM_LAYERS: &str = "task demos viewer overlay cli commands";

/// Every use of one file by another, but for those by the crate's root.
fn edges(graph: &Graph) -> impl Iterator<Item = (&ModulePath, &ModulePath)> {
    let files = graph.iter().filter(|(module, _)| !module.is_empty());
    files.flat_map(|(module, uses)| uses.modules.iter().map(move |used| (module, used)))
}

#[track_caller]
fn assert_layered(graph: &Graph, layers: &str) {
    let layer = |module: &ModulePath| {
        let top = module.first().expect("nothing uses what the root defines");
        layers.split(' ').position(|layer| layer == top).unwrap_or_else(|| panic!("{top} has no layer"))
    };
    let upward: Vec<_> = edges(graph).filter(|(module, used)| layer(used) > layer(module)).collect();
    assert!(edges(graph).count() > graph.len() && upward.is_empty(), "these use a higher layer: {upward:?}");
}

#[test]
fn a_library_module_uses_only_those_listed_before_it() {
    assert_layered(&LIBRARY, LIBRARY_LAYERS);
}

/// The demos are lowest, so one can be copied out without the command line.
#[test]
fn a_program_module_uses_only_those_listed_before_it() {
    assert_layered(&PROGRAM, PROGRAM_LAYERS);
}

#[test]
fn no_files_import_each_other() {
    let cycles: Vec<_> = [&*LIBRARY, &*PROGRAM].into_iter().flat_map(imports::cycles).collect();
    assert!(cycles.is_empty(), "each of these groups is an import cycle: {cycles:#?}");
}

#[test]
fn each_dependency_stays_in_its_modules() {
    for (graph, dependency, allowed) in [
        (&*LIBRARY, "wgpu", "gpu scene window"),
        (&*LIBRARY, "winit", "scene window"),
        (&*LIBRARY, "kira", "audio"),
        (&*PROGRAM, "clap", "cli commands"),
    ] {
        let users = graph.iter().filter(|(_, uses)| uses.externals.contains(dependency));
        let users: Vec<&String> = users.filter_map(|(module, _)| module.first()).collect();
        let is_allowed = |user: &&String| allowed.split(' ').any(|module| module == *user);
        assert!(!users.is_empty() && users.iter().all(is_allowed), "{dependency} is used by {users:?}");
    }
}

#[test]
fn the_renderer_reads_no_files() {
    let uses_formats = edges(&LIBRARY).filter(|(module, used)| module[0] == "gpu" && used[0] == "formats");
    assert_eq!(uses_formats.collect::<Vec<_>>(), []);
}

#[test]
fn the_folders_of_formats_and_the_program_have_at_most_eight_loose_files() {
    let mut folders = vec![Path::new("src/formats").to_owned(), Path::new("src/bin/kineograph").to_owned()];
    while let Some(folder) = folders.pop() {
        let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        let (subfolders, files): (Vec<_>, Vec<_>) = entries.partition(|path| path.is_dir());
        assert!(files.len() <= 8, "{} has {} loose files", folder.display(), files.len());
        folders.extend(subfolders);
    }
}
