//! Parses JSON, with the comments, trailing commas and raw line ends that real files have.

use serde_json_lenient::Deserializer;

use super::tree::Value;
use super::visitor;
use crate::error::Cause;
use crate::files::TRUNCATED;

/// The parser's own recursion limit, for the error message.
const MAX_DEPTH: usize = 127;

pub fn parse(text: &str) -> Result<Value, Cause> {
    // Aseprite does not escape line ends or tabs in user data.
    let mut parser = Deserializer::from_slice_with_options(text.as_bytes(), true, true, true, false, false);
    let parsed = visitor::build(&mut parser, u64::MAX).and_then(|root| {
        parser.end()?;
        Ok(root)
    });
    parsed.map_err(|error| {
        let cause = match error.to_string() {
            _ if error.is_eof() => Cause::corrupt(TRUNCATED),
            message if message.starts_with("recursion") => {
                Cause::past_limit(format!("it nests deeper than the limit of {MAX_DEPTH}"))
            }
            message => Cause::corrupt(format!("it is not valid JSON: {message}")),
        };
        cause.with_source(error)
    })
}
