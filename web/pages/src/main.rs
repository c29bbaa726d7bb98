//! `pages LESSONS SITE` turns the course's Markdown into the folder `lessons/` of the site.

mod highlight;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use pulldown_cmark_escape::escape_html;

const TEMPLATE: &str = include_str!("page.html");

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [lessons, site] = &arguments[..] else { return Err("usage: pages LESSONS SITE".into()) };
    let output = site.join("lessons");
    fs::create_dir_all(output.join("pages"))?;
    fs::write(output.join("index.html"), page(&read(&lessons.join("README.md"))?, "..", None))?;
    for entry in fs::read_dir(lessons.join("pages"))? {
        let path = entry?.path();
        if let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".md")) {
            fs::write(output.join(format!("pages/{name}.html")), page(&read(&path)?, "../..", Some(name)))?;
        }
    }
    Ok(())
}

fn read(path: &Path) -> Result<String, String> {
    fs::read_to_string(path).map_err(|cause| format!("{}: {cause}", path.display()))
}

fn escaped(text: &str) -> String {
    let mut html = String::new();
    escape_html(&mut html, text).expect("writing to a string cannot fail");
    html
}

/// `root` leads from the page to the site's root. On a lesson's page, the lesson runs in place of its own picture.
fn page(markdown: &str, root: &str, lesson: Option<&str>) -> String {
    let mut input = Parser::new_ext(markdown, Options::ENABLE_TABLES);
    let mut title = String::new();
    let mut output = Vec::new();
    while let Some(event) = input.next() {
        let html = match event {
            Event::Start(Tag::Heading { level, .. }) => {
                let inner: Vec<Event> = until(&mut input, TagEnd::Heading(level)).collect();
                let text = plain_text(inner.iter().cloned());
                output.push(Event::Start(Tag::Heading {
                    level,
                    id: Some(anchor(&text).into()),
                    classes: Vec::new(),
                    attrs: Vec::new(),
                }));
                output.extend(inner);
                if level == HeadingLevel::H1 {
                    title = text;
                }
                format!("</{level}>\n")
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                highlight::listing(&info, &plain_text(until(&mut input, TagEnd::CodeBlock)))
            }
            Event::Start(Tag::Image { dest_url, .. })
                if let Some(name) = lesson.filter(|name| *dest_url == format!("pictures/{name}.png")) =>
            {
                let description = escaped(&plain_text(until(&mut input, TagEnd::Image)));
                let picture = format!(r#"<img src="{dest_url}" alt="{description}">"#);
                let canvas = format!(r#"<canvas id="kineograph" data-lesson="{name}" aria-hidden="true"></canvas>"#);
                format!(r#"<span class="live">{picture}{canvas}</span><span id="controls"></span>"#)
            }
            Event::Start(Tag::Link { dest_url, .. }) if !dest_url.contains("://") => {
                match dest_url.strip_prefix("../../") {
                    // The manual is not on the site.
                    Some(target) => {
                        output.extend(until(&mut input, TagEnd::Link));
                        format!(" (<code>{}</code>)", escaped(target.split('#').next().unwrap_or(target)))
                    }
                    None => {
                        let target = dest_url.replace("README.md", "index.html").replace(".md", ".html");
                        format!(r#"<a href="{}">"#, escaped(&target))
                    }
                }
            }
            other => {
                output.push(other);
                continue;
            }
        };
        output.push(Event::InlineHtml(html.into()));
    }

    let mut body = String::new();
    pulldown_cmark::html::push_html(&mut body, output.into_iter());
    // The site's content security policy allows no inline styles.
    let body = body.replace(r#" style="text-align: right""#, r#" class="number""#);
    let script =
        lesson.map_or(String::new(), |_| format!(r#"<script type="module" src="{root}/js/lesson.js"></script>"#));
    let fields = [("{root}", root), ("{title}", &escaped(&title)), ("{script}", &script), ("{body}", &body)];
    fields.iter().fold(TEMPLATE.to_owned(), |html, (field, value)| html.replace(field, value))
}

/// Takes the events inside an element, and its end.
fn until<'a>(input: &mut Parser<'a>, end: TagEnd) -> impl Iterator<Item = Event<'a>> {
    input.take_while(move |event| *event != Event::End(end))
}

fn plain_text<'a>(events: impl Iterator<Item = Event<'a>>) -> String {
    events.fold(String::new(), |all, event| match event {
        Event::Text(text) | Event::Code(text) => all + &text,
        _ => all,
    })
}

/// The same as on GitHub, so that one link works in both places.
fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(' ', "-").replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "")
}
