//! Any bytes are an entry or an error, and an entry survives being stored.

#![no_main]

use tce::internals::skeleton::Entry;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(entry) = Entry::from_bytes(bytes) else { return };
    if let Some(skeleton) = &entry.skeleton {
        skeleton.outline(&entry.program);
        for hole in 0..skeleton.holes.len() {
            skeleton.readable_variables(hole);
            skeleton.receivers(hole);
        }
    }
    // Taking markup or a trailer out of a text can join what is left into another.
    if !["<!", "tce-", "\u{FEFF}"].iter().any(|mark| entry.program.text().contains(mark)) {
        assert_eq!(Entry::from_bytes(entry.to_text().as_bytes()).as_ref(), Ok(&entry));
    }
});
