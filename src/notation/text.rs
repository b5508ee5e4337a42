//! Bytes to text: UTF-8, or UTF-16 with a BOM.

use std::borrow::Cow;

use encoding_rs::{DecoderResult, UTF_8};

use crate::error::{Result, refuse};

/// The mark that DOS programs put at the end of a text.
pub const CTRL_Z: char = '\u{1a}';

/// The text of at most `limit` bytes, without its BOM. Its line ends stay as they are.
pub fn decode(bytes: &[u8], limit: usize) -> Result<String> {
    let (mut decoder, start) = (UTF_8.new_decoder(), &bytes[..bytes.len().min(limit)]);
    let room = decoder.max_utf8_buffer_length_without_replacement(start.len());
    let (mut text, is_whole) = (String::with_capacity(room.unwrap_or(0)), bytes.len() <= limit);
    // The decoder stops at the first invalid byte, so `text` ends where the error is.
    let (result, _) = decoder.decode_to_string_without_replacement(start, &mut text, is_whole);
    let line_at = |end: usize| 1 + with_line_feeds(&text[..end]).matches('\n').count();
    let advice = "save it as UTF-8, or as UTF-16 with a BOM";
    if let Some(at) = text.find('\0') {
        refuse!(on line_at(at), "a NUL byte is in the text; {advice}");
    } else if result != DecoderResult::InputEmpty {
        let encoding = decoder.encoding().name();
        refuse!(on line_at(text.len()), "the text is not valid {encoding}; {advice}");
    } else if !is_whole {
        let size = match limit >> 20 {
            0 => format!("{} KiB", limit >> 10),
            mib => format!("{mib} MiB"),
        };
        refuse!(on line_at(text.len()), "the text is over the limit of {size}");
    }
    Ok(text)
}

/// The same text, where every line ends in `\n`.
pub fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    }
}
