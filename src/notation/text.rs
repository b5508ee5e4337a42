//! Bytes to text, as editors and spreadsheets save it.

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use crate::error::{Result, refuse};

/// Decodes at most `limit` bytes: UTF-8 or UTF-16 by its BOM, otherwise UTF-8, otherwise
/// Windows-1252. The text has no BOM, and every line ends in `\n`.
pub fn decode(bytes: &[u8], limit: usize) -> Result<String> {
    let (encoding, bom) = Encoding::for_bom(bytes).unwrap_or_else(|| {
        let start = &bytes[..bytes.len().min(limit)];
        (if str::from_utf8(start).is_ok() { UTF_8 } else { WINDOWS_1252 }, 0)
    });
    let body = &bytes[bom..bytes.len().min(limit)];
    let (text, damaged) = encoding.decode_without_bom_handling(body);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let line_at = |end: usize| 1 + text[..end].matches('\n').count();
    if bytes.len() > limit {
        let size = match limit >> 20 {
            0 => format!("{} KiB", limit >> 10),
            mib => format!("{mib} MiB"),
        };
        refuse!(on line_at(text.len()), "the text is over the limit of {size}");
    }
    if let Some(at) = text.find('\0') {
        refuse!(on line_at(at), "a NUL byte; save the text as UTF-8, or UTF-16 with a BOM");
    }
    if damaged {
        let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        refuse!(on line_at(at), "the text is not valid {}", encoding.name());
    }
    Ok(text)
}
