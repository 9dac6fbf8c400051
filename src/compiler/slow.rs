//! Telling whether a program takes the compiler far longer than its size explains.

use super::Slowness;
use super::attempt::{BATCH_TIME_A_PROGRAM, Built};
use super::batch::Job;
use super::plan::{Member, Plan};
use super::source::Source;
use crate::syntax::Program;
use anyhow::Result;
use std::time::Duration;

/// A compile that takes less than this part of `compile_timeout` is never too slow.
const NOTICEABLE_PART: u32 = 12;
const TIMES_THE_ORDINARY: u32 = 20;
/// A compiler that is warm for one program may be cold for ordinary code: its first compile of
/// that takes about three times as long as its fifth.
const ORDINARY_COMPILES: usize = 5;

/// Classes, generics, lambdas and inlining, in at least so many bytes.
fn ordinary_code(bytes: usize) -> String {
    let mut text = String::from("fun box() = \"OK\"\n");
    for number in 0.. {
        if text.len() >= bytes {
            break;
        }
        text += &format!(
            "data class Item{number}<T>(val name: String, val parts: List<T>)\n\
             fun label{number}(item: Item{number}<Int>) =\n    \
             item.parts.filter {{ it > {number} }}.joinToString {{ \"${{item.name}} $it\" }}\n"
        );
    }
    text
}

/// Both times, if any compile of ordinary code is so much quicker. Noise only ever adds time.
fn compare(
    own: Duration,
    mut time_ordinary: impl FnMut() -> Result<Option<Duration>>,
) -> Result<Option<Slowness>> {
    for _ in 0..ORDINARY_COMPILES {
        let Some(ordinary) = time_ordinary()? else { break };
        if own >= ordinary * TIMES_THE_ORDINARY {
            return Ok(Some(Slowness { own, ordinary }));
        }
    }
    Ok(None)
}

impl Job<'_> {
    fn noticeable_time(&self) -> Duration {
        self.session.compile_timeout / NOTICEABLE_PART
    }

    /// The slots of a batch that are worth timing alone.
    pub(super) fn may_be_too_slow(&self, built: &Built) -> Vec<usize> {
        let (noticeable, size) = (self.noticeable_time(), built.own_times.len());
        let limit = if built.was_cold { 2 * noticeable } else { noticeable };
        // A stock compiler does not say whose time it was.
        let is_slow_as_a_whole =
            !self.request.coverage && built.time >= limit + BATCH_TIME_A_PROGRAM * size as u32;
        (0..size).filter(|&slot| is_slow_as_a_whole || built.own_times[slot] >= limit).collect()
    }

    /// Both times, if a program that has been built alone is too slow.
    pub(super) fn slowness(&mut self, member: Member, built: &Built) -> Result<Option<Slowness>> {
        let noticeable = self.noticeable_time();
        // Listing the library is slow whatever the program.
        if built.time < noticeable || !self.library_file.is_empty() {
            return Ok(None);
        }
        let own = if built.was_cold { self.time_alone(member)? } else { Some(built.time) };
        let Some(own) = own.filter(|&own| own >= noticeable) else { return Ok(None) };
        let ordinary = Program::parse(ordinary_code(member.source.program.text().len()))?;
        let source = Source::new(&ordinary);
        compare(own, || self.time_alone(Member { source: &source, is_callable: true }))
    }

    /// `None` if it does not compile.
    fn time_alone(&mut self, member: Member) -> Result<Option<Duration>> {
        let directory = self.session.scratch.subdirectory()?;
        let (members, places) = ([member], self.places(directory.path()));
        let plan = Plan::new(self.backend, &members, self.request.stage, &places);
        let built = self.build(&plan, directory.path())?;
        Ok(built.result.is_ok().then_some(built.time))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_too_slow(own_seconds: u64) -> bool {
        let mut warming = [1800, 950, 800, 700, 600].map(Duration::from_millis).into_iter();
        compare(Duration::from_secs(own_seconds), || Ok(warming.next())).unwrap().is_some()
    }

    #[test]
    fn a_cold_compile_of_ordinary_code_hides_no_slow_program() {
        assert!(is_too_slow(13));
        assert!(!is_too_slow(11));
    }
}
