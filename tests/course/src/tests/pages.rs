//! The pages agree with the source, and the crate stays fit to copy out.

use std::fs;
use std::path::PathBuf;

use crate::lessons_folder;
use crate::listing::{pages, places};

/// The files of a folder in `lessons/`, as the pages name them.
fn files(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(lessons_folder().join(folder)).unwrap();
    entries.map(|entry| format!("{folder}/{}", entry.unwrap().file_name().display())).collect()
}

#[test]
fn every_listing_equals_the_source() {
    let updates = std::env::var("KINEOGRAPH_UPDATE_SNAPSHOTS").is_ok_and(|value| value == "1");
    for page in pages() {
        let name = page.path.display();
        let mut updated = page.text.clone();
        for listing in page.listings().iter().rev() {
            match (listing.language, listing.words.get(1)) {
                ("sh" | "text" | "cpp", _) => {}
                ("diff", _) => drop(listing.patched().unwrap_or_else(|cause| panic!("{name}: {cause}"))),
                (_, Some(&"whole")) => updated.replace_range(listing.span.clone(), &listing.source()),
                _ => {
                    let part = Vec::from_iter(listing.code.lines());
                    let source = listing.source();
                    let is_there = !places(&part, &Vec::from_iter(source.lines())).is_empty();
                    assert!(is_there, "{name}: {} does not have\n{}", listing.words[0], listing.code);
                }
            }
        }
        if updated != page.text {
            assert!(updates, "{name} has an old copy of a file; to replace it, set KINEOGRAPH_UPDATE_SNAPSHOTS=1");
            fs::write(&page.path, updated).unwrap();
        }
    }
}

#[test]
fn the_pages_hold_every_file_whole() {
    let pages = pages();
    let listings = pages.iter().flat_map(|page| page.listings());
    let mut listed: Vec<&str> =
        listings.filter(|each| each.words.get(1) == Some(&"whole")).map(|each| each.words[0]).collect();
    let mut wanted = [files("src"), files("examples"), files(".cargo"), vec!["Cargo.toml".into()]].concat();
    listed.sort();
    wanted.sort();
    assert_eq!(listed, wanted);
}

#[test]
fn every_link_and_picture_is_there() {
    let mut paths: Vec<PathBuf> = pages().into_iter().map(|page| page.path).collect();
    paths.push(lessons_folder().join("README.md"));
    for path in paths {
        let text = fs::read_to_string(&path).unwrap();
        let targets = text.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap());
        for target in targets.filter(|target| !target.starts_with("https://")) {
            assert!(path.with_file_name(target).exists(), "{} links to {target}", path.display());
        }
    }
}

#[test]
fn no_lesson_has_over_400_lines() {
    for file in files("examples") {
        assert!(fs::read_to_string(lessons_folder().join(&file)).unwrap().lines().count() <= 400, "{file}");
    }
}

#[test]
fn the_crate_has_six_dependencies_and_reaches_nothing_outside_itself() {
    let manifest = fs::read_to_string(lessons_folder().join("Cargo.toml")).unwrap();
    let (_, dependencies) = manifest.split_once("dependencies]\n").unwrap();
    let names: Vec<&str> = dependencies.lines().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(names, ["bytemuck", "glam", "image", "pollster", "wgpu", "winit"]);
    assert!(!manifest.contains("workspace") && !manifest.contains("path"));
    for file in [files("src"), files("examples")].concat() {
        assert!(!fs::read_to_string(lessons_folder().join(&file)).unwrap().contains("../"), "{file}");
    }
}

#[test]
fn the_fox_is_a_copy_of_the_generated_one() {
    for file in (1..=22).map(|number| format!("assets/fox/{number}.png")) {
        let [copy, original] = [".", ".."].map(|root| fs::read(lessons_folder().join(root).join(&file)).unwrap());
        assert!(copy == original, "copy {file} into lessons/ again");
    }
}
