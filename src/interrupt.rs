//! The request to stop, from Ctrl-C or from the end of a campaign.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The error of work that was cut short by a request to stop.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// Turns the first SIGINT or SIGTERM into a request to stop; a second one ends the process.
pub fn catch_signals() -> std::io::Result<()> {
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        signal_hook::flag::register_conditional_default(signal, REQUESTED.clone())?;
        signal_hook::flag::register(signal, REQUESTED.clone())?;
    }
    Ok(())
}

pub fn request() {
    REQUESTED.store(true, Ordering::SeqCst);
}

/// Lets work go on after a campaign has stopped.
pub fn withdraw() {
    REQUESTED.store(false, Ordering::SeqCst);
}

/// Every wait polls this several times a second.
pub fn check() -> Result<(), Interrupted> {
    if REQUESTED.load(Ordering::SeqCst) { Err(Interrupted) } else { Ok(()) }
}
