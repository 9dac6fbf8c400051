//! Telling whether a program takes the compiler far longer than its size explains.

use crate::compiler::build::{Compilers, Effort, Options};
use crate::compiler::plan::{Member, Prepared};
use crate::compiler::tuning::{
    BATCH_TIME_PER_PROGRAM, NOTICEABLE_PART_OF_TIMEOUT, ORDINARY_COMPILES, SLOWDOWN,
};
use crate::compiler::{Request, Slowness};
use crate::syntax::Program;
use anyhow::Result;
use std::time::Duration;

/// Classes, generics, lambdas and inlining, in at least so many bytes.
pub fn ordinary_code(bytes: usize) -> String {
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
        if own >= ordinary * SLOWDOWN {
            return Ok(Some(Slowness { own, ordinary }));
        }
    }
    Ok(None)
}

/// The slots of a batch that are worth timing alone.
pub fn suspects(timeout: Duration, request: Request, effort: &Effort) -> Vec<usize> {
    let (noticeable, size) = (timeout / NOTICEABLE_PART_OF_TIMEOUT, effort.own_times.len());
    let limit = if effort.was_cold { 2 * noticeable } else { noticeable };
    // A stock compiler does not say whose time it was.
    let is_slow_as_a_whole =
        !request.coverage && effort.time >= limit + BATCH_TIME_PER_PROGRAM * size as u32;
    (0..size).filter(|&slot| is_slow_as_a_whole || effort.own_times[slot] >= limit).collect()
}

/// Both times, if a program that has been built alone with this effort is too slow.
pub fn measure(
    compilers: &Compilers,
    options: Options,
    member: Member,
    effort: &Effort,
) -> Result<Option<Slowness>> {
    let noticeable = compilers.timeout / NOTICEABLE_PART_OF_TIMEOUT;
    let time_alone = |member: Member| {
        let (_, effort) = compilers.build_and_link(options, &[member])?;
        Ok(effort.failure.is_none().then_some(effort.time))
    };
    let is_in_doubt = effort.was_cold && effort.time >= noticeable;
    let own = if is_in_doubt { time_alone(member)? } else { Some(effort.time) };
    let Some(own) = own.filter(|&own| own >= noticeable) else { return Ok(None) };
    let ordinary = Program::parse(ordinary_code(member.prepared.program.text().len()))?;
    let ordinary = Prepared::new(&ordinary);
    compare(own, || time_alone((&ordinary).into()))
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
