//! Renames what a material declares, so that several materials can share a shader module. WGSL has no namespaces.

use std::collections::HashSet;

const DECLARATIONS: [&str; 6] = ["alias", "const", "fn", "override", "struct", "var"];

/// The length of the comment at the start of `text`, if one starts there. Block comments nest.
fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        let is_line_break = |letter| matches!(letter, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
        return Some(text.find(is_line_break).unwrap_or(text.len()));
    }
    let mut depth = 0;
    let mut at = 0;
    while at < text.len() {
        match &text.as_bytes()[at..] {
            [b'/', b'*', ..] => depth += 1,
            _ if depth == 0 => return None,
            [b'*', b'/', ..] => depth -= 1,
            _ => {
                at += 1;
                continue;
            }
        }
        at += 2;
        if depth == 0 {
            break;
        }
    }
    Some(at)
}

/// Words, numbers and single other characters, each with the space and comments that come before it.
fn tokens(mut source: &str) -> Vec<(&str, &str)> {
    let is_space = |letter: char| letter.is_whitespace() || matches!(letter, '\u{200e}' | '\u{200f}');
    let is_in_word = |letter: char| letter == '_' || !(letter.is_ascii_punctuation() || is_space(letter));
    let mut tokens = Vec::new();
    loop {
        let mut rest = source.trim_start_matches(is_space);
        while let Some(length) = comment_length(rest).filter(|&length| length > 0) {
            rest = rest[length..].trim_start_matches(is_space);
        }
        if rest.is_empty() {
            return tokens;
        }
        let length = rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()).max(1);
        tokens.push((&source[..source.len() - rest.len()], &rest[..length]));
        source = &rest[length..];
    }
}

/// The names that are declared outside any braces.
fn declared_names<'a>(tokens: &[(&str, &'a str)]) -> HashSet<&'a str> {
    let mut names = HashSet::new();
    let mut depth = 0;
    for (index, &(_, token)) in tokens.iter().enumerate() {
        depth += i32::from(token == "{") - i32::from(token == "}");
        if depth == 0 && DECLARATIONS.contains(&token) {
            let mut rest = tokens[index + 1..].iter().map(|(_, token)| *token).peekable();
            if rest.peek() == Some(&"<") {
                rest.find(|token| *token == ">");
            }
            names.extend(rest.next());
        }
    }
    names
}

/// Puts `prefix` before each name that valid WGSL declares, and moves its uniform to `binding`.
///
/// It is `None` for source that begins with a directive, since those apply to a whole module.
pub(super) fn renamed(source: &str, prefix: &str, binding: usize) -> Option<String> {
    let tokens = tokens(source);
    let token_at = |index: usize| tokens.get(index).map_or("", |(_, token)| token);
    if matches!(token_at(0), "diagnostic" | "enable" | "requires") {
        return None;
    }
    let names = declared_names(&tokens);
    let mut text = String::new();
    let mut is_in_struct = false;
    let mut previous = "";
    for (index, &(space, token)) in tokens.iter().enumerate() {
        is_in_struct = token == "struct" || (is_in_struct && token != "}");
        let is_member = previous == "." || (is_in_struct && token_at(index + 1) == ":");
        text += space;
        if names.contains(token) && !is_member && previous != "@" {
            text += prefix;
        }
        text += token;
        // What follows is an expression that comes to 0.
        if index >= 2 && [token_at(index - 2), previous, token] == ["@", "binding", "("] {
            text += &format!("{binding} + ");
        }
        previous = token;
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_renames_declarations_and_their_uses_but_not_members_or_comments() {
        let source = "struct size { size: f32, x: array<size, x> } /* fn a { /* } */ */ const x = 1e5f; // fn b {
            @group(2) @binding(0u) var<uniform> färg: size;
            fn f(a: size) -> f32 { let b = a.size * x; var c = färg . x; return f(b); }";
        let expected =
            "struct P_size { size: f32, x: array<P_size, P_x> } /* fn a { /* } */ */ const P_x = 1e5f; // fn b {
            @group(2) @binding(3 + 0u) var<uniform> P_färg: P_size;
            fn P_f(a: P_size) -> f32 { let b = a.size * P_x; var c = P_färg . x; return P_f(b); }";
        assert_eq!(renamed(source, "P_", 3).as_deref(), Some(expected));
        assert_eq!(renamed("// First.\nenable f16;", "P_", 3), None);
    }
}
