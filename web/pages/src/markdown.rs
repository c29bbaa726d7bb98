//! Turns one page of Markdown into HTML.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::links::Links;
use crate::{escaped, highlight};

/// Returns the title and the HTML. On a lesson's page, the lesson runs in place of its own picture.
pub fn render(markdown: &str, lesson: Option<&str>, links: &mut Links<'_>) -> (String, String) {
    let mut input = Parser::new_ext(markdown, Options::ENABLE_TABLES);
    let mut title = String::new();
    let mut output = Vec::new();
    while let Some(event) = input.next() {
        let html = match event {
            Event::Start(Tag::Heading { level, .. }) => {
                let inner: Vec<Event> = until(&mut input, TagEnd::Heading(level)).collect();
                let text = plain_text(inner.iter().cloned());
                output.push(Event::InlineHtml(format!(r#"<{level} id="{}">"#, anchor(&text)).into()));
                output.extend(inner);
                if level == HeadingLevel::H1 {
                    title = text;
                }
                format!("</{level}>\n")
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                highlight::listing(&info, &plain_text(until(&mut input, TagEnd::CodeBlock)))
            }
            Event::Start(Tag::Image { dest_url, .. }) => {
                let description = escaped(&plain_text(until(&mut input, TagEnd::Image)));
                let picture = format!(r#"<img src="{}" alt="{description}">"#, escaped(&links.follow(&dest_url)));
                match lesson.filter(|name| *dest_url == format!("pictures/{name}.png")) {
                    Some(name) => {
                        let canvas =
                            format!(r#"<canvas id="kineograph" data-lesson="{name}" aria-hidden="true"></canvas>"#);
                        format!(r#"<span class="live">{picture}{canvas}</span><span id="controls"></span>"#)
                    }
                    None if dest_url.ends_with(".svg") => format!(r#"<span class="diagram">{picture}</span>"#),
                    None => picture,
                }
            }
            Event::Start(Tag::Link { dest_url, .. }) => format!(r#"<a href="{}">"#, escaped(&links.follow(&dest_url))),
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
    (title, body.replace(r#" style="text-align: right""#, r#" class="number""#))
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
    let is_dropped = |letter: char| !letter.is_alphanumeric() && !['-', '_'].contains(&letter);
    heading.to_lowercase().replace(' ', "-").replace(is_dropped, "")
}
