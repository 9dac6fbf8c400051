//! The frames that go to and from a worker. A frame is its length and then its fields; a field is
//! its length and then UTF-8. Lengths are four bytes, big-endian. The first field names the frame.

use std::io::{Error, ErrorKind, Result};

const LENGTH_BYTES: usize = 4;
/// Far above any real frame, so that a damaged length cannot make us wait for gigabytes.
const MAX_FRAME_BYTES: usize = 64 << 20;

pub fn write_frame(fields: &[impl AsRef<str>]) -> Vec<u8> {
    let with_length = |bytes: &[u8]| [&(bytes.len() as u32).to_be_bytes(), bytes].concat();
    let body: Vec<_> = fields.iter().map(|field| with_length(field.as_ref().as_bytes())).collect();
    with_length(&body.concat())
}

/// The first frame of `bytes` and its size, or `None` if not all of it has come.
pub fn read_frame(bytes: &[u8]) -> Result<Option<(Vec<String>, usize)>> {
    let Some((mut body, rest)) = split_prefixed(bytes)? else { return Ok(None) };
    let mut fields = Vec::new();
    while !body.is_empty() {
        let (field, after) = split_prefixed(body)?.ok_or_else(|| damaged("a field is cut off"))?;
        fields.push(String::from_utf8(field.to_vec()).map_err(|_| damaged("it is not UTF-8"))?);
        body = after;
    }
    Ok(Some((fields, bytes.len() - rest.len())))
}

fn split_prefixed(bytes: &[u8]) -> Result<Option<(&[u8], &[u8])>> {
    let Some((length, rest)) = bytes.split_first_chunk::<LENGTH_BYTES>() else { return Ok(None) };
    match u32::from_be_bytes(*length) as usize {
        length if length > MAX_FRAME_BYTES => Err(damaged("it is too long")),
        length => Ok(rest.split_at_checked(length)),
    }
}

fn damaged(problem: &str) -> Error {
    Error::new(ErrorKind::InvalidData, format!("a damaged frame: {problem}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_is_read_once_all_of_it_has_come() {
        let fields = ["message", "", "é\n\0"];
        let frame = write_frame(&fields);
        for cut in 0..frame.len() {
            assert_eq!(read_frame(&frame[..cut]).unwrap(), None);
        }
        let (read, size) = read_frame(&frame.repeat(2)).unwrap().unwrap();
        assert_eq!((read, size), (fields.map(String::from).to_vec(), frame.len()));
    }

    #[test]
    fn damage_is_an_error() {
        assert!(read_frame(&[0xFF; 4]).is_err());
        assert!(read_frame(&[0, 0, 0, 5, 0, 0, 0, 2, b'a']).is_err());
        assert!(read_frame(&[0, 0, 0, 5, 0, 0, 0, 1, 0xFF]).is_err());
    }
}
