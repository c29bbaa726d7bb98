//! Takes the comments out of a shader at compile time. They would add 2% to the download of a small game.

/// `source` without its line comments and indentation, and the length of that. `N` is that length, or 0 to only find it.
pub(super) const fn minified<const N: usize>(source: &str) -> ([u8; N], usize) {
    let mut bytes = [0; N];
    let mut length = 0;
    let mut rest = source.as_bytes();
    let mut is_in_comment = false;
    let mut is_line_start = true;
    while let [byte, after @ ..] = rest {
        is_in_comment = *byte != b'\n' && (is_in_comment || matches!(rest, [b'/', b'/', ..]));
        let is_indent = is_line_start && *byte == b' ';
        if !is_in_comment && !is_indent {
            if length < N {
                bytes[length] = *byte;
            }
            length += 1;
            is_line_start = *byte == b'\n';
        }
        rest = after;
    }
    (bytes, length)
}

/// A constant text of WGSL, minified.
macro_rules! minify {
    ($source:expr) => {{
        use $crate::gpu::sprites::minify::minified;
        const BYTES: &[u8] = &minified::<{ minified::<0>($source).1 }>($source).0;
        const {
            match str::from_utf8(BYTES) {
                Ok(text) => text,
                Err(_) => panic!("only whole characters are removed"),
            }
        }
    }};
}
#[cfg(target_arch = "wasm32")]
pub(super) use minify;

#[cfg(test)]
mod tests {
    #[test]
    fn comments_and_indentation_go_and_lines_stay() {
        assert_eq!(minify!("// é\nfn a() {\n    b / c; // d\n}"), "\nfn a() {\nb / c; \n}");
    }
}
