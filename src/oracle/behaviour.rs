//! What a run did, as events, and where two runs diverge.

use super::trace::{MARKER, TracePoint, readable};
use super::verdict::Difference;
use crate::compiler::{Ending, Run};

/// The events that a report shows before the first difference, and from it on.
const EVENTS_BEFORE: usize = 6;
const EVENTS_AFTER: usize = 2;
const EVENT_CHARS: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq)]
enum Event<'a> {
    Output(String),
    Point {
        id: usize,
        values: &'a str,
    },
    /// The hash of the events that were too many to print.
    Hash(&'a str),
}

#[derive(Debug, Clone)]
pub struct Behaviour<'a> {
    events: Vec<Event<'a>>,
    /// `None` if the run was cut short, so that anything could have followed.
    ending: Option<&'a Ending>,
    points: &'a [TracePoint],
    pub ran_out_of_fuel: bool,
}

/// Where two runs first differ.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Divergence {
    /// How many events they share.
    pub index: usize,
    pub kind: &'static str,
}

impl<'a> Behaviour<'a> {
    /// `points` is empty for an untraced run.
    pub fn of(run: &'a Run, points: &'a [TracePoint]) -> Self {
        let has_ended = matches!(run.ending, Ending::Returned(_) | Ending::Threw { .. });
        let ending = has_ended.then_some(&run.ending);
        let mut this = Self { events: vec![], ending, points, ran_out_of_fuel: false };
        // The last line of a run that was cut short may be half of one.
        let whole_lines = run.output.rfind('\n').map_or("", |end| &run.output[..=end]);
        for line in if has_ended { &run.output } else { whole_lines }.lines() {
            let (output, traced) = match line.split_once(MARKER).filter(|_| !points.is_empty()) {
                Some((output, traced)) => (output, Some(traced)),
                None => (line, None),
            };
            if traced.is_none() || !output.is_empty() {
                this.events.push(Event::Output(without_broken_characters(output)));
            }
            let Some(traced) = traced else { continue };
            let (head, values) = traced.split_once(' ').unwrap_or((traced, ""));
            match head.parse() {
                Ok(id) if id < points.len() => this.events.push(Event::Point { id, values }),
                _ if head == "fuel" => return Self { ending: None, ran_out_of_fuel: true, ..this },
                _ => this.events.push(Event::Hash(values)),
            }
        }
        this
    }

    pub fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    /// `None` if nothing that is known of the two runs differs.
    pub fn divergence(&self, other: &Self) -> Option<Divergence> {
        let index = self.events.iter().zip(&other.events).take_while(|(a, b)| a == b).count();
        let is_unknown = |run: &Self| index == run.events.len() && run.ending.is_none();
        if is_unknown(self) || is_unknown(other) {
            return None;
        }
        let kind = match (self.events.get(index), other.events.get(index)) {
            (None, None) if have_same_ending(self.ending?, other.ending?) => return None,
            (Some(Event::Point { id: a, .. }), Some(Event::Point { id: b, .. })) if a == b => {
                "value"
            }
            _ if self.ends_by_throwing_at(index) || other.ends_by_throwing_at(index) => "exception",
            (None, None) => "result",
            (Some(Event::Output(_)), _) | (_, Some(Event::Output(_))) => "output",
            _ => "path",
        };
        Some(Divergence { index, kind })
    }

    fn ends_by_throwing_at(&self, index: usize) -> bool {
        index == self.events.len() && matches!(self.ending, Some(Ending::Threw { .. }))
    }

    /// Event `index` for people, or the ending after the last one.
    pub fn describe(&self, index: usize) -> Option<String> {
        let text = match (self.events.get(index), self.ending) {
            (Some(Event::Output(line)), _) => format!("prints {line:?}"),
            (Some(Event::Hash(hash)), _) => format!("many more steps, with the hash {hash}"),
            (Some(Event::Point { id, values }), _) => describe_point(&self.points[*id], values),
            _ if index > self.events.len() => return None,
            (None, Some(Ending::Returned(Some(result)))) => format!("returns {result:?}"),
            (None, Some(Ending::Threw { class, detail })) => format!("throws {class} ({detail})"),
            (None, Some(_)) => "returns no String".into(),
            (None, None) => "does not finish".into(),
        };
        Some(text.lines().next().unwrap_or_default().chars().take(EVENT_CHARS).collect())
    }

    /// The line of event `index`, or else of the last point before it.
    fn line_at(&self, index: usize) -> Option<usize> {
        self.events.iter().take(index + 1).rev().find_map(|event| match event {
            Event::Point { id, .. } => Some(self.points[*id].line),
            _ => None,
        })
    }

    /// How this run, the odd one out, differs from `expected`.
    pub fn difference_from(&self, expected: &Self, divergence: Divergence) -> Difference {
        let shown = divergence.index.saturating_sub(EVENTS_BEFORE)..divergence.index + EVENTS_AFTER;
        let events = |run: &Self| shown.clone().filter_map(|index| run.describe(index)).collect();
        Difference {
            kind: divergence.kind.into(),
            line: self.line_at(divergence.index),
            expected: events(expected),
            actual: events(self),
        }
    }
}

fn describe_point(point: &TracePoint, values: &str) -> String {
    let named = point.names.iter().zip(values.split(' '));
    let mut parts: Vec<String> =
        named.map(|(name, value)| format!("{name} = {}", readable(value))).collect();
    if point.block.is_some() {
        parts.insert(0, "enters".into());
    }
    format!("line {}: {}", point.line, parts.join(", "))
}

pub fn have_same_ending(a: &Ending, b: &Ending) -> bool {
    match (a, b) {
        (Ending::Threw { class: a, .. }, Ending::Threw { class: b, .. }) => a == b,
        (Ending::Returned(Some(a)), Ending::Returned(Some(b))) => {
            without_broken_characters(a) == without_broken_characters(b)
        }
        _ => a == b,
    }
}

/// Each platform has its own stand-in for half a surrogate pair, and its own way with a NUL.
pub fn without_broken_characters(text: &str) -> String {
    text.replace([char::REPLACEMENT_CHARACTER, '?', '\0'], "?")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Span;

    fn divergence(a: (&str, Ending), b: (&str, Ending)) -> Option<(usize, &'static str)> {
        let points = vec![
            TracePoint {
                offset: 0,
                line: 1,
                block: Some(Span::at(0)),
                names: vec!["x".into()]
            };
            2
        ];
        let [a, b] = [a, b].map(|(text, ending)| Run { ending, output: text.replace('#', MARKER) });
        let found = Behaviour::of(&a, &points).divergence(&Behaviour::of(&b, &points));
        found.map(|divergence| (divergence.index, divergence.kind))
    }

    fn ok() -> Ending {
        Ending::Returned(Some("OK".into()))
    }

    fn threw(class: &str, detail: &str) -> Ending {
        Ending::Threw { class: class.into(), detail: detail.into() }
    }

    #[test]
    fn each_kind_of_difference_is_named() {
        assert_eq!(divergence(("#0 1\n", ok()), ("#0 2\n", ok())), Some((0, "value")));
        assert_eq!(divergence(("a#0 1\n", ok()), ("a#1 1\n", ok())), Some((1, "path")));
        assert_eq!(divergence(("a\n", ok()), ("", ok())), Some((0, "output")));
        assert_eq!(divergence(("", ok()), ("", Ending::Returned(None))), Some((0, "result")));
        assert_eq!(divergence(("", ok()), ("", threw("Error", ""))), Some((0, "exception")));
    }

    #[test]
    fn only_the_class_of_an_exception_counts() {
        assert_eq!(divergence(("", threw("Error", "a")), ("", threw("Error", "b"))), None);
    }

    #[test]
    fn a_run_that_was_cut_short_counts_as_far_as_it_went() {
        assert_eq!(divergence(("a\nb", Ending::TimedOut), ("a\nbc\n", ok())), None);
        assert_eq!(divergence(("#0 1\n#fuel\n#1 1\n", ok()), ("#0 1\n#0 2\n", ok())), None);
        assert_eq!(
            divergence(("a\n", Ending::Exhausted(String::new())), ("", ok())),
            Some((0, "output"))
        );
    }
}
