//! Whatever a worker sends is a frame, the start of one, or an error, and a frame has one encoding.

#![no_main]

use tce::internals::compiler::{read_frame, write_frame};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut rest = bytes;
    while let Ok(Some((fields, size))) = read_frame(rest) {
        assert_eq!(write_frame(&fields), rest[..size]);
        assert!(matches!(read_frame(&rest[..size - 1]), Ok(None)));
        rest = &rest[size..];
    }
});
