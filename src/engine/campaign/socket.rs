//! The socket between libFuzzer's processes and the campaign, which outlives them.

use super::host::Campaign;
use super::loading::coverage_of;
use crate::engine::workers;
use crate::linux;
use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io::{Read, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::sync::Arc;

/// libFuzzer ignores a flag with two dashes, and passes it on to the processes that it starts.
pub const FLAG: &str = "--tce-campaign=";

#[derive(Debug, Serialize, Deserialize)]
pub enum Question {
    /// Answered with the number of probes.
    ProbeCount,
    /// Answered with its probes, or `None` if it is not a valid program.
    Coverage(Vec<u8>),
    /// Answered with a `Delivery`, or `None` once time is up.
    Mutant { parent: Vec<u8>, partner: Option<Vec<u8>>, seed: u32 },
    /// Answered with a [`Failure`], if the target should now end as a crash.
    Failure,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Failure {
    /// The input for libFuzzer to store.
    pub artifact: String,
    pub report: String,
}

/// Serves `campaign` from background threads, and gives the socket's name.
pub fn serve(
    campaign: Arc<Campaign>,
    next_failure: impl Fn(&Campaign) -> Result<Option<Failure>> + Send + Sync + 'static,
) -> Result<String> {
    let name =
        format!("tce-{}-{:?}", std::process::id(), std::time::UNIX_EPOCH.elapsed()?.as_nanos());
    let listener =
        UnixListener::bind_addr(&linux::fileless_socket(&name)?).context("cannot open a socket")?;
    let next_failure = Arc::new(next_failure);
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten().filter(linux::is_from_this_user) {
            let (campaign, next_failure) = (campaign.clone(), next_failure.clone());
            let serve = move || while answer(&campaign, &*next_failure, &mut stream).is_ok() {};
            let _ = workers::thread().spawn(serve);
        }
    });
    Ok(name)
}

fn answer(
    campaign: &Campaign,
    next_failure: impl Fn(&Campaign) -> Result<Option<Failure>>,
    stream: &mut UnixStream,
) -> Result<()> {
    match receive(stream)? {
        Question::ProbeCount => send(stream, &campaign.probe_count),
        Question::Coverage(bytes) => send(stream, &coverage_of(campaign, &bytes)?),
        Question::Mutant { parent, partner, seed } => {
            send(stream, &campaign.next_mutant(&parent, partner.as_deref(), seed.into())?)
        }
        Question::Failure => {
            let failure = next_failure(campaign).map_err(|error| campaign.fail(error));
            send(stream, &failure.unwrap_or_default())
        }
    }
}

pub struct Connection(UnixStream);

impl Connection {
    pub fn connect(name: &str) -> Result<Self> {
        let stream = UnixStream::connect_addr(&linux::fileless_socket(name)?);
        Ok(Self(stream.context("the campaign that started this process has ended")?))
    }

    pub fn ask<Answer: DeserializeOwned>(&mut self, question: &Question) -> Result<Answer> {
        send(&mut self.0, question)?;
        receive(&mut self.0)
    }
}

fn send(stream: &mut UnixStream, message: &impl Serialize) -> Result<()> {
    let bytes = postcard::to_stdvec(message)?;
    stream.write_all(&u32::try_from(bytes.len())?.to_le_bytes())?;
    Ok(stream.write_all(&bytes)?)
}

fn receive<Message: DeserializeOwned>(stream: &mut UnixStream) -> Result<Message> {
    let mut length = [0; 4];
    stream.read_exact(&mut length)?;
    let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
    stream.read_exact(&mut bytes)?;
    Ok(postcard::from_bytes(&bytes)?)
}
