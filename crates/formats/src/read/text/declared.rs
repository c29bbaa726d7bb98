//! Decodes XML in the encoding that its declaration names.

use quick_xml::events::Event;

pub fn decode_as_declared(bytes: &[u8]) -> Option<String> {
    decode_as(&declared_encoding(bytes)?, bytes)
}

/// The encoding that an XML declaration names, unless that is one of Unicode's.
fn declared_encoding(bytes: &[u8]) -> Option<String> {
    let head = bytes.trim_ascii_start().utf8_chunks().next()?.valid();
    let Ok(Event::Decl(declaration)) = quick_xml::Reader::from_str(head).read_event() else { return None };
    Some(declaration.encoding()?.ok()?.to_ascii_lowercase()).filter(|label| !label.starts_with("utf"))
}

#[cfg(not(target_arch = "wasm32"))]
fn decode_as(label: &str, bytes: &[u8]) -> Option<String> {
    Some(encoding_rs::Encoding::for_label(label.as_bytes())?.decode(bytes).0.into_owned())
}

/// The browser has the same tables, which would add a sixteenth to a game's download.
#[cfg(target_arch = "wasm32")]
fn decode_as(label: &str, bytes: &[u8]) -> Option<String> {
    web_sys::TextDecoder::new_with_label(label).ok()?.decode_with_u8_array(bytes).ok()
}
