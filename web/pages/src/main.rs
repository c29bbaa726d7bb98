//! `pages REPOSITORY SITE` turns the manual, the course and the files that they link to into pages of the site.

mod highlight;
mod links;
mod markdown;

use std::collections::BTreeSet;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark_escape::escape_html;

use self::links::{Kind, Links};

const TEMPLATE: &str = include_str!("page.html");
/// Everything else is reached by links from these.
const CONTENTS: [&str; 2] = ["docs/README.md", "lessons/README.md"];

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [repository, site] = &arguments[..] else { return Err("usage: pages REPOSITORY SITE".into()) };
    let mut waiting = Vec::from(CONTENTS.map(String::from));
    let mut done = BTreeSet::new();
    while let Some(name) = waiting.pop() {
        if done.insert(name.clone()) {
            waiting.extend(publish(repository, &name, site).map_err(|cause| format!("{name}: {cause}"))?);
        }
    }
    Ok(())
}

/// Puts one file or folder of the repository on the site. Returns those that it links to.
fn publish(repository: &Path, name: &str, site: &Path) -> std::io::Result<Vec<String>> {
    let source = repository.join(name);
    let output = site.join(links::address(name));
    fs::create_dir_all(output.parent().unwrap_or(site))?;
    let mut links = Links::of(name);
    let lesson = name.strip_prefix("lessons/pages/").and_then(|name| name.strip_suffix(".md"));
    let text = match Kind::of(name) {
        Kind::Picture => return fs::copy(source, output).map(|_| Vec::new()),
        Kind::Markdown => fs::read_to_string(source)?,
        Kind::Source if source.is_dir() => folder_as_markdown(name, &source)?,
        Kind::Source => {
            let language = name.rsplit('.').next().unwrap_or_default();
            format!("# {name}\n\n``````{language}\n{}\n``````\n", fs::read_to_string(source)?.trim_end())
        }
    };
    let (title, body) = markdown::render(&text, lesson, &mut links);
    let root = links.root();
    let script = lesson.map(|_| format!(r#"<script type="module" src="{root}js/lesson.js"></script>"#));
    let current = |is_current| if is_current { r#" aria-current="page""# } else { "" };
    let fields = [
        ("{root}", &*root),
        ("{manual}", current(name.starts_with("docs/"))),
        ("{course}", current(name.starts_with("lessons/"))),
        ("{script}", &script.unwrap_or_default()),
        ("{title}", &escaped(&title)),
        ("{body}", &body),
    ];
    fs::write(output, fields.iter().fold(TEMPLATE.to_owned(), |html, (field, value)| html.replace(field, value)))?;
    Ok(links.found)
}

/// A list of the folder's sources.
fn folder_as_markdown(name: &str, folder: &Path) -> std::io::Result<String> {
    let mut items = BTreeSet::new();
    for entry in fs::read_dir(folder)? {
        let file = entry?.file_name().to_string_lossy().into_owned();
        if !file.starts_with('.') && !["target", "Cargo.lock"].contains(&&*file) {
            items.insert(format!("- [{file}](/{name}/{file})\n"));
        }
    }
    Ok(format!("# {name}\n\n{}", String::from_iter(items)))
}

fn escaped(text: &str) -> String {
    let mut html = String::new();
    escape_html(&mut html, text).expect("writing to a string cannot fail");
    html
}
