//! Whatever the harness sends is a reply or an error, and making sense of a reply never panics.

#![no_main]

use tce::internals::compiler::{CompileReply, RunReply};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(reply) = serde_json::from_slice::<CompileReply>(bytes) {
        let is_success = reply.exit == "OK" && reply.errors.is_empty();
        assert_eq!(reply.failure(bytes.len().is_multiple_of(2)).is_none(), is_success);
    }
    if let Ok(reply) = serde_json::from_slice::<RunReply>(bytes) {
        reply.report.ending();
    }
});
