//! What an instrumented program printed.

use crate::compiler::{Ending, Run};
use crate::oracle::behaviour::without_broken_characters;
use crate::oracle::trace::MARKER as TRACE_MARKER;
use crate::portable::{Observed, Value};

/// The logger begins each of its lines so.
pub const MARKER: &str = "@@site:";

/// Values stay as they were printed, in which every NaN is equal.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Event {
    Output(String),
    Open(usize),
    Input(usize, String),
    /// With its value, `!` and an exception's class, or nothing.
    Close {
        site: usize,
        has_thrown: bool,
        result: String,
    },
}

#[derive(Debug, Clone)]
pub struct Log {
    pub events: Vec<Event>,
    pub ending: Ending,
    /// More happened than the events show.
    pub is_cut: bool,
}

impl Log {
    /// `is_own` tells the trace statements of the program from those of the instrumentation.
    pub fn read(run: &Run, is_own: impl Fn(usize) -> bool) -> Self {
        let mut log = Self { events: vec![], ending: run.ending.clone(), is_cut: false };
        for line in run.output.lines() {
            let split = [MARKER, TRACE_MARKER].into_iter().find_map(|marker| {
                line.split_once(marker).map(|(printed, rest)| (printed, marker, rest))
            });
            let (printed, marker, rest) = split.unwrap_or((line, "", ""));
            if marker.is_empty() || !printed.is_empty() {
                log.events.push(Event::Output(without_broken_characters(printed)));
            }
            let event = match marker {
                MARKER => site_event(rest),
                TRACE_MARKER => match rest.split(' ').next().unwrap_or_default().parse() {
                    Ok(point) if !is_own(point) => continue,
                    Ok(_) => Some(Event::Output(rest.into())),
                    Err(_) => None,
                },
                _ => continue,
            };
            let Some(event) = event else { return Self { is_cut: true, ..log } };
            log.events.push(event);
        }
        log
    }

    /// Every evaluation of a site that came to an end, in that order.
    pub fn evaluations(&self) -> Vec<(Evaluation, &Event)> {
        let mut open = OpenSites::default();
        self.events.iter().filter_map(|event| Some((open.follow(event)?, event))).collect()
    }
}

fn site_event(line: &str) -> Option<Event> {
    let mut words = line.splitn(3, ' ');
    let (kind, site) = (words.next()?, words.next()?.parse().ok()?);
    let text = words.next().unwrap_or_default().to_owned();
    Some(match kind {
        "open" => Event::Open(site),
        "input" => Event::Input(site, text),
        _ => Event::Close { site, has_thrown: kind == "threw", result: text },
    })
}

impl Event {
    /// What it says of the site that is being evaluated.
    pub fn observed(&self) -> Observed {
        match self {
            Self::Close { has_thrown: true, result, .. } => {
                Observed::Threw(result.trim_start_matches('!').into())
            }
            Self::Close { result, .. } => Observed::Finished(values(result).next()),
            _ => Observed::Running,
        }
    }
}

/// One evaluation of a site, with the operands that it has logged.
#[derive(Debug, Clone, PartialEq)]
pub struct Evaluation {
    pub site: usize,
    pub inputs: Vec<String>,
}

/// The evaluations that have begun and not ended, innermost last.
#[derive(Default)]
pub struct OpenSites(pub Vec<Evaluation>);

impl OpenSites {
    /// Gives the evaluation that `event` ends. Coroutines can end them out of order.
    pub fn follow(&mut self, event: &Event) -> Option<Evaluation> {
        let innermost = |site: &usize| self.0.iter().rposition(|open| open.site == *site);
        match event {
            Event::Output(_) => {}
            Event::Open(site) => self.0.push(Evaluation { site: *site, inputs: vec![] }),
            Event::Input(site, value) => {
                let index = innermost(site)?;
                self.0[index].inputs.push(value.clone());
            }
            Event::Close { site, .. } => return innermost(site).map(|index| self.0.remove(index)),
        }
        None
    }
}

pub fn values(printed: &str) -> impl Iterator<Item = Value> {
    printed.split_whitespace().map(|word| {
        let (tag, rest) = word.split_at_checked(1).unwrap_or_default();
        match (word, tag, rest.parse::<i64>()) {
            ("null", ..) => Value::Null,
            ("true" | "false", ..) => Value::Boolean(word == "true"),
            (_, "n", Ok(bits)) => Value::Number(f64::from_bits(bits as u64)),
            (_, "l", Ok(number)) => Value::Long(number),
            (_, "!", _) => Value::Exception(rest.into()),
            (_, "'", _) => Value::Text(unquoted(rest)),
            _ => Value::Other,
        }
    })
}

fn unquoted(text: &str) -> String {
    let mut parts = text.split('%');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for (code, rest) in parts.filter_map(|part| part.split_once(';')) {
        plain.push(
            code.parse().ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        );
        plain.push_str(rest);
    }
    plain
}
