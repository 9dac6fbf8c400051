//! Text as editors save it, to the one form that the rest of the code sees.

use super::SyntaxError;

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark, and turns line ends into LF.
pub fn decode(bytes: &[u8]) -> Result<String, SyntaxError> {
    let text = match bytes {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => from_utf16(bytes, u16::from_le_bytes)?,
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => from_utf16(bytes, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes.to_vec()).map_err(|_| SyntaxError::NotText)?,
    };
    if text.contains('\0') {
        return Err(SyntaxError::NotText);
    }
    Ok(text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n"))
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, SyntaxError> {
    let (pairs, []) = bytes.as_chunks::<2>() else { return Err(SyntaxError::NotText) };
    char::decode_utf16(pairs.iter().copied().map(unit))
        .collect::<Result<_, _>>()
        .map_err(|_| SyntaxError::NotText)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_saved_form_gives_the_same_text() {
        let clean = "val é = \"🙂\"\nval b = 1\n";
        let windows = clean.replace('\n', "\r\n");
        for mark in ["", "\u{FEFF}"] {
            let text = format!("{mark}{windows}");
            let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes(), &little, &big] {
                assert_eq!(decode(bytes).unwrap(), clean);
            }
        }
    }

    #[test]
    fn binary_data_is_not_text() {
        assert_eq!(decode(&[0x80, 0x81]), Err(SyntaxError::NotText));
        assert_eq!(decode(b"PK\0\0"), Err(SyntaxError::NotText));
    }
}
