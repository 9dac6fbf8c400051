//! Makes sense of what the host says about one compiler call.

use super::messages::{CompileReply, Message};
use crate::compiler::process::Stop;
use crate::compiler::{Crash, Thrown};

const KOTLIN: &str = "org.jetbrains.kotlin.";
const OUT_OF_MEMORY: &str = "the compiler ran out of memory";
/// Frames of these mean that the frontend was still at work.
const FRONTEND_FRAMES: [&str; 7] = [
    "FrontendPipelinePhase",
    "resolveAndCheckFir",
    ".runResolution",
    ".runCheckers",
    ".buildFir",
    "TopDownAnalyzer",
    "AnalyzerWithCompilerReport.analyzeAndReport",
];
const BACKEND_PACKAGES: [&str; 6] =
    ["backend.", "ir.", "codegen.", "fir.backend.", "js.translate.", "js.inline."];

#[derive(Debug, Clone, PartialEq)]
pub struct LocatedCrash {
    pub crash: Crash,
    /// The file that the compiler gave as its place; empty if it gave none.
    pub path: String,
}

/// Why a compiler call did not succeed.
#[derive(Debug, Clone, PartialEq)]
pub enum Failure {
    Errors(Vec<Message>),
    Crashes {
        /// One exception, or all that a validator has found.
        crashes: Vec<LocatedCrash>,
        /// The slot of the program that it entered last, where probes tell.
        last_entered: Option<usize>,
    },
    TimedOut,
    Exhausted(String),
    /// By a signal from outside, which says nothing about the programs.
    Killed(String),
}

impl Failure {
    /// `None` for success. When `is_linking`, the frontend has accepted the code already.
    pub fn of(reply: Result<CompileReply, Stop>, is_linking: bool) -> Option<Self> {
        reply.map_or_else(|stop| Some(stopped(stop, is_linking)), |it| it.failure(is_linking))
    }

    /// Whether a later compile in the same JVM could fail through no fault of its own.
    pub fn spoils_the_host(&self) -> bool {
        match self {
            Self::Errors(_) => false,
            Self::TimedOut | Self::Exhausted(_) | Self::Killed(_) => true,
            Self::Crashes { crashes, .. } => {
                crashes.iter().flat_map(|one| &one.crash.causes).any(|cause| {
                    cause.class == "java.lang.NoClassDefFoundError"
                        || cause.frames.iter().any(|frame| frame.contains(".<clinit>("))
                })
            }
        }
    }
}

impl CompileReply {
    pub fn failure(self, is_linking: bool) -> Option<Failure> {
        if self.exit == "OK" && self.errors.is_empty() {
            return None;
        }
        let exception = self.exception();
        let located = |(causes, path): (Vec<Thrown>, &str)| {
            let after_frontend = is_linking || is_after_frontend(&causes);
            LocatedCrash { crash: Crash { causes, after_frontend }, path: path.into() }
        };
        // Some releases throw after validating, but only the messages say what is wrong.
        let complaints = self.errors.iter().filter_map(|error| {
            let class = complaint_about_own_output(error, is_linking && exception.is_none())?;
            Some(located((vec![unthrown(class, &error.text)], &error.path)))
        });
        let mut crashes: Vec<LocatedCrash> = complaints.collect();
        if crashes.is_empty() {
            let (causes, path) = match exception {
                Some(exception) => exception,
                None if self.errors.is_empty() => (vec![unthrown("SilentFailure", &self.exit)], ""),
                None => return Some(Failure::Errors(self.errors)),
            };
            let is_lack = |cause: &Thrown| cause.class == "java.lang.OutOfMemoryError";
            if self.exit == "OOM_ERROR" || causes.iter().any(is_lack) {
                return Some(Failure::Exhausted(OUT_OF_MEMORY.into()));
            }
            crashes.push(located((causes, path)));
        }
        Some(Failure::Crashes { crashes, last_entered: self.last_entered })
    }

    /// The causes of the compiler's exception, and the file that it gave as the place.
    fn exception(&self) -> Option<(Vec<Thrown>, &str)> {
        let find = |test: fn(&Message) -> bool| self.errors.iter().find(|&error| test(error));
        let printed = find(|error| error.is_exception);
        if printed.is_none() && !self.thrown.is_empty() {
            return Some((self.thrown.clone(), ""));
        }
        // The JS and Wasm compilers report their exceptions as errors.
        let any = find(|error| error.text.contains("\n\tat ")).or(self.errors.first());
        let named = find(|error| error.name == "COMPILER_EXCEPTION");
        let message = printed.or(named).or(any.filter(|_| self.exit == "INTERNAL_ERROR"))?;
        Some((parse_trace(&message.text), &message.path))
    }
}

/// What to call an error that is about what the compiler made of the program, and not about the program.
fn complaint_about_own_output(error: &Message, is_linking: bool) -> Option<&'static str> {
    if error.text.starts_with("[IR VALIDATION]") || error.name.contains("IR_VALIDATION") {
        Some("IrValidationError")
    } else if error.text.starts_with("Failed to validate class file") {
        Some("BytecodeValidationError")
    } else {
        (is_linking && (error.name.is_empty() || error.name.contains("LINKAGE")))
            .then_some("LinkError")
    }
}

/// A crash that came without an exception.
fn unthrown(class: &str, message: &str) -> Thrown {
    Thrown { class: class.into(), message: message.into(), frames: Vec::new() }
}

fn stopped(stop: Stop, is_linking: bool) -> Failure {
    let is_kill = stop.is_kill();
    match stop {
        Stop::TimedOut => Failure::TimedOut,
        Stop::OutOfMemory => Failure::Exhausted(OUT_OF_MEMORY.into()),
        Stop::Ended(status, _) if is_kill => {
            Failure::Killed(format!("the compiler was killed ({status})"))
        }
        Stop::Ended(_, log)
            if ["OutOfMemoryError", "insufficient memory"].iter().any(|it| log.contains(it)) =>
        {
            Failure::Exhausted(OUT_OF_MEMORY.into())
        }
        // LLVM runs inside the JVM, and takes it down when it fails.
        Stop::Ended(status, log) => {
            let lines = log.lines().filter(|line| !line.contains(" VM warning: "));
            let log = lines.collect::<Vec<_>>().join("\n");
            let causes = vec![unthrown("CompilerDied", &format!("{status}\n{log}"))];
            let crash = Crash { causes, after_frontend: is_linking };
            Failure::Crashes {
                crashes: vec![LocatedCrash { crash, path: String::new() }],
                last_entered: None,
            }
        }
    }
}

fn is_after_frontend(causes: &[Thrown]) -> bool {
    let frames = || causes.iter().flat_map(|cause| &cause.frames);
    let mut in_kotlin = frames().filter_map(|frame| frame.strip_prefix(KOTLIN));
    let is_validation = causes[0].class.ends_with("ValidationError");
    !frames().any(|frame| FRONTEND_FRAMES.iter().any(|name| frame.contains(name)))
        && (is_validation || in_kotlin.any(|f| BACKEND_PACKAGES.iter().any(|p| f.starts_with(p))))
}

/// Reads an exception that the compiler has caught itself, and gives only as text.
fn parse_trace(trace: &str) -> Vec<Thrown> {
    let mut causes: Vec<Thrown> = Vec::new();
    for line in trace.lines() {
        let enclosing = causes.len().checked_sub(2).map(|index| &causes[index].frames);
        let omitted = line.strip_prefix("\t... ").and_then(|rest| rest.strip_suffix(" more"));
        let inherited = enclosing.zip(omitted.and_then(|count| count.parse().ok()));
        let inherited =
            inherited.map(|(frames, count)| frames[frames.len().saturating_sub(count)..].to_vec());
        let Some(current) = causes.last_mut() else {
            causes.push(heading(line));
            continue;
        };
        if let Some(frame) = line.strip_prefix("\tat ") {
            current.frames.push(without_module(frame).into());
        } else if let Some(frames) = inherited {
            current.frames.extend(frames);
        } else if let Some(cause) = line.strip_prefix("Caused by: ") {
            causes.push(heading(cause));
        } else if current.frames.is_empty() {
            current.message.push('\n');
            current.message.push_str(line);
        }
    }
    if causes.is_empty() { vec![unthrown("SilentFailure", "")] } else { causes }
}

fn heading(line: &str) -> Thrown {
    let (class, message) = line.split_once(": ").unwrap_or((line.trim_end_matches(':'), ""));
    if class.contains(' ') { unthrown("InternalError", line) } else { unthrown(class, message) }
}

/// Drops the `java.base/` of a frame.
fn without_module(frame: &str) -> &str {
    let name_end = frame.find('(').unwrap_or(frame.len());
    frame[..name_end].rfind('/').map_or(frame, |slash| &frame[slash + 1..])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judged(exit: &str, name: &str, text: &str) -> Option<Failure> {
        let error =
            serde_json::json!({ "name": name, "text": text, "is_exception": name.is_empty() });
        let reply = serde_json::json!({ "exit": exit, "errors": [error] });
        Failure::of(Ok(serde_json::from_value(reply).unwrap()), false)
    }

    #[test]
    fn a_trace_is_read_cause_by_cause() {
        let causes = parse_trace(
            "a.Outer: first\nsecond\n\tat a.B.c(B.kt:1)\n\tat java.base/java.lang.Thread.run(T.java:2)\n\
             Caused by: a.Inner\n\tat a.D.e(D.kt:3)\n\t... 1 more\n",
        );
        assert_eq!((&*causes[0].class, &*causes[0].message), ("a.Outer", "first\nsecond"));
        assert_eq!(causes[1].frames, ["a.D.e(D.kt:3)", "java.lang.Thread.run(T.java:2)"]);
    }

    #[test]
    fn an_error_that_quotes_an_exception_is_no_crash() {
        let text = "java.lang.Error: x\n\tat a.B.c(B.kt:1)";
        let Some(Failure::Errors(errors)) = judged("COMPILATION_ERROR", "SYNTAX", text) else {
            panic!("not a rejection");
        };
        assert_eq!(errors[0].name, "SYNTAX");
    }

    #[test]
    fn an_exception_that_is_reported_as_a_diagnostic_is_a_crash() {
        let text = "a.Wrapper: in\ncode\n\tat a.B.c(B.kt:1)\nCaused by: a.Root\n\t... 1 more";
        let Some(Failure::Crashes { crashes, .. }) =
            judged("COMPILATION_ERROR", "COMPILER_EXCEPTION", text)
        else {
            panic!("not a crash");
        };
        let root = crashes[0].crash.causes.last().unwrap();
        assert_eq!((&*root.class, &*root.frames[0]), ("a.Root", "a.B.c(B.kt:1)"));
    }

    #[test]
    fn running_out_of_memory_is_no_crash() {
        let text = "a.Wrapper\n\tat a.B.c(B.kt:1)\nCaused by: java.lang.OutOfMemoryError: heap";
        let failure = judged("INTERNAL_ERROR", "", text);
        assert!(matches!(failure, Some(Failure::Exhausted(_))), "{failure:?}");
    }
}
