//! Rewrites a program so that its sites log what they do, and do what another backend did.

use super::log::{Evaluation, Event, Log, MARKER, values};
use crate::portable::{Hazard, Joint, Operand, Site, Test, Value};
use crate::syntax::{Edit, Edited, Program, Span};
use crate::types::Type;
use std::collections::BTreeSet;

const LOGGER: &str = include_str!("logger.kt");
/// A log of this many events stays well within the limit on a program's output.
const MAX_EVENTS: usize = 12_000;
/// A class file takes no string of 64 KiB.
const MAX_SCRIPT_BYTES: usize = 40_000;
/// The logger can make these, which is all that a replayed site throws.
const REPLAYED_EXCEPTIONS: [&str; 4] = [
    "!IndexOutOfBoundsException",
    "!ArithmeticException",
    "!ClassCastException",
    "!NullPointerException",
];

/// For each site, what to do at each of its evaluations; an empty step changes nothing.
pub type Script = Vec<Vec<String>>;

pub struct Instrumented {
    pub program: Program,
    /// The text that was added.
    pub added: Vec<Span>,
}

/// The sites that log, each once. They are numbered by their place here.
pub struct Instrumentation {
    pub sites: Vec<Site>,
    replacements: Vec<Edit>,
    /// Logging a collection's elements could call the program's own code otherwise.
    shows_elements: bool,
}

/// Of two wrappers on one span, the one of the earlier layer is inside.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Layer {
    Condition,
    Replayed,
    Watched,
    Subject,
    Text,
    Operand,
    Braces,
}

impl Instrumentation {
    pub fn new(hazards: &[Hazard], shows_elements: bool) -> Self {
        let mut this = Self { sites: vec![], replacements: vec![], shows_elements };
        for Hazard { site, .. } in hazards {
            match &site.test {
                Test::Replace(edits) => this.replacements.extend(edits.iter().cloned()),
                Test::Ending | Test::IgnoredPlatform | Test::None => {}
                _ if this.sites.iter_mut().any(|known| absorbs(known, site)) => {}
                _ => this.sites.push(site.clone()),
            }
        }
        this
    }

    /// The program with portable constructs in place of the others, and no logging.
    pub fn replace(&self, program: &Program) -> Option<Program> {
        program.edited(&self.replacements).filter(|_| !self.replacements.is_empty())
    }

    /// The program with its sites calling the logger. `None` if that would break a limit.
    pub fn apply(&self, program: &Program) -> Option<Instrumented> {
        let mut wraps = Vec::new();
        for (number, site) in self.sites.iter().enumerate() {
            let file = program.file_at(site.span.start)?;
            wraps.extend(wraps_of(program, site, &format!("TceLogger{file}"), number));
        }
        let spans = wraps.iter().map(|(_, wrap)| wrap.span);
        let short_entries = spans.filter(|span| program.text()[..span.start].ends_with('$'));
        let short_entries: BTreeSet<Span> = short_entries.collect();
        wraps.extend(short_entries.into_iter().map(|it| (Layer::Braces, Edit::wrap(it, "{", "}"))));
        wraps.sort_by_key(|(layer, _)| *layer);
        let wraps = wraps.into_iter().map(|(_, wrap)| wrap);
        let edits: Vec<Edit> = wraps.chain(self.replacements.clone()).collect();
        let Edited { text, placements, .. } = Edited::new(program.text(), &edits)?;
        let added = placements.iter().flat_map(|it| {
            let kept = it.kept.unwrap_or(Span::at(it.span.end));
            [Span::new(it.span.start, kept.start), Span::new(kept.end, it.span.end)]
        });
        Some(Instrumented { added: added.collect(), program: Program::parse(text).ok()? })
    }

    /// Adds the loggers to `instrumented`, which may have been traced since it was made from
    /// `program`. Each file gets its own, so that no module needs to see another.
    pub fn with_loggers(
        &self,
        program: &Program,
        instrumented: &Program,
        script: &Script,
    ) -> Option<Program> {
        let files = self.sites.iter().filter_map(|site| program.file_at(site.span.start));
        let logger = |file: usize| {
            let end = instrumented.files().get(file)?.span.end - 1;
            Some(Edit::insert(end, self.logger(program, file, script)))
        };
        let loggers: Option<Vec<Edit>> =
            BTreeSet::from_iter(files).into_iter().map(logger).collect();
        instrumented.edited(&loggers?)
    }

    fn logger(&self, program: &Program, file: usize, script: &Script) -> String {
        let branches = script.iter().enumerate().filter(|(site, steps)| {
            steps.iter().any(|step| !step.is_empty())
                && program.file_at(self.sites[*site].span.start) == Some(file)
        });
        let branches: Vec<String> =
            branches.map(|(site, steps)| format!("{site} -> \"{}\"", steps.join(" "))).collect();
        let lines = LOGGER.lines().filter(|line| !line.trim_start().starts_with("//"));
        lines
            .fold(String::new(), |text, line| text + "\n" + line)
            .replace("LOGGER", &format!("TceLogger{file}"))
            .replace("MARKER", MARKER)
            .replace("SITES", &self.sites.len().to_string())
            .replace("EVENTS", &MAX_EVENTS.to_string())
            .replace("DEPTH", if self.shows_elements { "3" } else { "0" })
            .replace("SCRIPTS", &branches.join("\n"))
    }

    /// Whether an evaluation has all its operands, so that what follows is the site's own work.
    pub fn is_ready(&self, evaluation: &Evaluation) -> bool {
        self.sites.get(evaluation.site).is_some_and(|site| match &site.test {
            Test::Watch { operands, .. } => evaluation.inputs.len() >= operands.len(),
            Test::Render { shows_operand: false } => true,
            _ => !evaluation.inputs.is_empty(),
        })
    }

    /// Whether an evaluation has logged every operand that `site`, on the same span, asks for.
    pub fn watches(&self, evaluation: &Evaluation, site: &Site) -> bool {
        match &site.test {
            Test::Watch { operands, .. } => evaluation.inputs.len() >= operands.len(),
            _ => self.sites.get(evaluation.site).is_some_and(|own| own.test == site.test),
        }
    }

    /// The script that makes another backend's sites end as they did in `log`.
    pub fn script(&self, log: &Log) -> Script {
        let mut script = vec![vec![]; self.sites.len()];
        let mut bytes = vec![0; self.sites.len()];
        for (evaluation, event) in log.evaluations() {
            let site = evaluation.site;
            let step = self.is_ready(&evaluation).then(|| step(&self.sites[site].test, event));
            let step = step.flatten().unwrap_or_default();
            let Some(bytes) = bytes.get_mut(site) else { continue };
            *bytes += step.len() + 1;
            if *bytes < MAX_SCRIPT_BYTES {
                script[site].push(step);
            }
        }
        script
    }
}

/// Makes one site of two that watch the same code in the same way.
fn absorbs(known: &mut Site, new: &Site) -> bool {
    match (&mut known.test, &new.test) {
        _ if known.span != new.span => false,
        (
            Test::Watch { operands, value, is_replayed },
            Test::Watch { operands: same, value: shown, is_replayed: is_wanted },
        ) if operands == same => {
            *value = value.take().or(shown.clone());
            *is_replayed |= is_wanted;
            true
        }
        (known, new) => known == new,
    }
}

fn wraps_of(program: &Program, site: &Site, logger: &str, number: usize) -> Vec<(Layer, Edit)> {
    let wrap = |span, layer, before: String, after: &str| (layer, Edit::wrap(span, before, after));
    let open = format!("try {{ {logger}.open({number}); ");
    let catch = |is_closed: bool| {
        format!(
            " }} catch (tceThrown: kotlin.Throwable) {{ throw {logger}.threw({number}, tceThrown, {is_closed}) }}"
        )
    };
    let (input, value) =
        (format!("{logger}.input({number}, "), format!("{logger}.value({number}, {open}"));
    match &site.test {
        Test::Watch { operands, value: shown, is_replayed } => {
            let layer = if *is_replayed { Layer::Replayed } else { Layer::Watched };
            let (variables, others): (Vec<&Operand>, Vec<_>) =
                operands.iter().partition(|it| it.is_variable);
            let read = |it: &&Operand| format!("{input}{}); ", program.slice(it.span));
            let reads: String = variables.iter().map(read).collect();
            let whole = match shown {
                Some(_) => wrap(site.span, layer, value + &reads, &(catch(false) + ")")),
                None => {
                    let close = format!("{} finally {{ {logger}.close({number}) }}", catch(true));
                    wrap(site.span, layer, open + &reads, &close)
                }
            };
            others
                .iter()
                .map(|it| wrap(it.span, Layer::Operand, input.clone(), ")"))
                .chain([whole])
                .collect()
        }
        Test::Render { shows_operand } => {
            let (input, end) = if *shows_operand { (input.as_str(), ")") } else { ("", "") };
            vec![wrap(
                site.span,
                Layer::Text,
                format!("{value}\"${{{input}"),
                &format!("{end}}}\"{})", catch(false)),
            )]
        }
        Test::Evaluate { input, code, joint } => {
            let test = format!("{logger}.test({number}, {input}, {code}, {})", *joint != Joint::Or);
            vec![match joint {
                Joint::And => wrap(site.span, Layer::Condition, format!("({test} && "), ")"),
                Joint::Or => wrap(site.span, Layer::Condition, format!("({test} || "), ")"),
                Joint::Before => wrap(
                    site.span,
                    Layer::Condition,
                    format!("when {{ else -> {{ {test}; "),
                    " } }",
                ),
                Joint::After => {
                    wrap(site.span, Layer::Subject, "(".into(), &format!(").also {{ {test} }}"))
                }
            }]
        }
        _ => vec![],
    }
}

/// The step of a script that ends an evaluation as `event` did, if the logger can.
fn step(test: &Test, event: &Event) -> Option<String> {
    let string = Type::string();
    let ty = match test {
        Test::Watch { value, is_replayed: true, .. } => value.as_ref(),
        Test::Render { .. } => Some(&string),
        _ => return None,
    };
    let Event::Close { has_thrown, result, .. } = event else { return None };
    if *has_thrown {
        return REPLAYED_EXCEPTIONS.contains(&result.as_str()).then(|| result.clone());
    }
    Some(match (values(result).next()?, ty?.builtin_name()?) {
        (Value::Null, _) => "0".into(),
        (Value::Boolean(holds), "Boolean") => format!("z{holds}"),
        (Value::Long(number), "Long") => format!("l{number}"),
        (Value::Number(number), "Byte") => format!("b{}", number as i8),
        (Value::Number(number), "Short") => format!("s{}", number as i16),
        (Value::Number(number), "Int") => format!("i{}", number as i32),
        (Value::Number(number), "Float") => format!("f{}", (number as f32).to_bits() as i32),
        (Value::Number(number), "Double") => format!("d{}", number.to_bits() as i64),
        (Value::Text(_), "Char") => format!("c{}", &result[1..]),
        (Value::Text(_), "String") => format!("t{}", &result[1..]),
        _ => return None,
    })
}
