//! The socket between libFuzzer's processes and the campaign, which outlives them.

use super::campaign::Campaign;
use crate::compiler::Probes;
use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io::{Read, Write};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener, UnixStream};
use std::sync::Arc;

/// libFuzzer ignores a flag with two dashes, and passes it on to the processes that it starts.
pub const FLAG: &str = "--tce-campaign=";

#[derive(Debug, Serialize, Deserialize)]
pub enum Question {
    /// Answered with the number of probes.
    ProbeCount,
    /// Answered with its probes, or `None` if it is not a valid program.
    Coverage(Vec<u8>),
    /// Answered with a [`Delivery`], or `None` once time is up.
    Mutant { parent: Vec<u8>, partner: Option<Vec<u8>>, seed: u32 },
}

/// A mutant that has been compiled and judged.
#[derive(Debug, Serialize, Deserialize)]
pub struct Delivery {
    pub text: String,
    /// `None` if it must not be kept; empty if it reaches nothing new.
    pub probes: Option<Probes>,
}

/// Serves `campaign` from background threads, and gives the socket's name. The name is abstract, so
/// a kill leaves no file behind.
pub fn serve(campaign: Arc<Campaign>) -> Result<String> {
    let name =
        format!("tce-{}-{:?}", std::process::id(), std::time::UNIX_EPOCH.elapsed()?.as_nanos());
    let listener = UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name)?)
        .context("cannot open a socket")?;
    let is_ours = |stream: &UnixStream| {
        rustix::net::sockopt::socket_peercred(stream)
            .is_ok_and(|peer| peer.uid == rustix::process::geteuid())
    };
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten().filter(is_ours) {
            let campaign = campaign.clone();
            std::thread::spawn(move || while answer(&campaign, &mut stream).is_ok() {});
        }
    });
    Ok(name)
}

fn answer(campaign: &Campaign, stream: &mut UnixStream) -> Result<()> {
    match receive(stream)? {
        Question::ProbeCount => send(stream, &campaign.probe_count()),
        Question::Coverage(bytes) => send(stream, &campaign.coverage_of(bytes)?),
        Question::Mutant { parent, partner, seed } => {
            send(stream, &campaign.next_mutant(&parent, partner.as_deref(), seed.into())?)
        }
    }
}

pub struct Link(UnixStream);

impl Link {
    pub fn connect(name: &str) -> Result<Self> {
        let stream = UnixStream::connect_addr(&SocketAddr::from_abstract_name(name)?);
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
