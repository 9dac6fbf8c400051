//! Text as editors save it, to the one form that the rest of the code sees.

use super::SyntaxError;

/// Decodes UTF-8, or what a byte-order mark names, and turns line ends into LF.
pub fn decode(bytes: &[u8]) -> Result<String, SyntaxError> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed || text.contains('\0') {
        return Err(SyntaxError::NotText);
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_saved_form_gives_the_same_text() {
        let clean = "val é = \"🙂\"\nval b = 1\n";
        let windows = clean.replace('\n', "\r\n");
        let marked = format!("\u{FEFF}{windows}");
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [windows.as_bytes(), marked.as_bytes(), &little, &big] {
            assert_eq!(decode(bytes).unwrap(), clean);
        }
    }

    #[test]
    fn binary_data_and_unmarked_utf16_are_not_text() {
        assert_eq!(decode(b"v\0a\0l\0"), Err(SyntaxError::NotText));
        assert_eq!(decode(&[0x80, 0x81]), Err(SyntaxError::NotText));
        assert_eq!(decode(b"PK\0\0"), Err(SyntaxError::NotText));
    }
}
