//! Code blocks, in colour.

use synoptic::{Highlighter, TokOpt};

use crate::escaped;

const TAB_WIDTH: usize = 4;

/// `info` is what follows the block's backticks: its language, and perhaps the file that it is from.
pub fn listing(info: &str, code: &str) -> String {
    let words: Vec<&str> = info.split(' ').collect();
    let mut highlighter = highlighter(words[0]);
    let lines: Vec<String> = code.lines().map(String::from).collect();
    highlighter.run(&lines);

    let mut html = match words[..] {
        [_, "error"] => r#"<pre class="error">"#.to_owned(),
        [_, file] | ["diff", file, _] => format!(r#"<pre data-file="{}">"#, escaped(file)),
        _ => "<pre>".to_owned(),
    };
    html += "<code>";
    for (row, line) in lines.iter().enumerate() {
        for token in highlighter.line(row, line) {
            html += &match token {
                TokOpt::Some(text, kind) => format!(r#"<span class="{kind}">{}</span>"#, escaped(&text)),
                TokOpt::None(text) => escaped(&text),
            };
        }
        html.push('\n');
    }
    html + "</code></pre>\n"
}

fn highlighter(language: &str) -> Highlighter {
    let built_in = |extension| synoptic::from_extension(extension, TAB_WIDTH).expect("synoptic knows this language");
    let mut own = Highlighter::new(TAB_WIDTH);
    match language {
        "rust" | "rust,no_run" | "rs" => return built_in("rs"),
        "toml" => return built_in("toml"),
        "wgsl" => {
            own.keyword("comment", "(//.*)$");
            own.keyword("attribute", r"(@\w+)");
            own.keyword("keyword", r"\b(fn|let|return|struct|var)\b");
            own.keyword("digit", r"\b(\d+(?:\.\d+)?)\b");
            own.keyword("function", r"\b([a-z]\w*)\(");
        }
        "diff" => {
            own.keyword("insertion", r"^(\+.*)$");
            own.keyword("deletion", "^(-.*)$");
        }
        _ => {}
    }
    own
}
