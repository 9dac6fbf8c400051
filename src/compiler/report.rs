//! Makes sense of what the host says about one compiler call.

use super::process::{Answer, Stop};
use super::{Crash, Thrown};
use regex::Regex;
use std::sync::LazyLock;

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
pub struct Message {
    /// The diagnostic's name; empty if it has none.
    pub name: String,
    pub text: String,
    pub path: String,
    pub line: usize,
    pub column: usize,
}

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

/// A program that the host took out of a batch, so that the compiler could go on with the others.
#[derive(Debug, Clone, PartialEq)]
pub struct Casualty {
    pub slot: usize,
    /// `None` if the frontend found errors in it.
    pub crash: Option<Crash>,
}

/// Removes the casualties from an answer.
pub fn take_casualties(answer: &mut Answer) -> Vec<Casualty> {
    let casualty = |frame: Vec<String>| {
        let trace = Some(field(&frame, 2)).filter(|trace| !trace.is_empty());
        let crash = trace.map(|trace| Crash { causes: parse_trace(trace), after_frontend: true });
        Some(Casualty { slot: field(&frame, 1).parse().ok()?, crash })
    };
    answer.extract_if(.., |frame| field(frame, 0) == "casualty").filter_map(casualty).collect()
}

/// `None` for success. When `is_linking`, the frontend has accepted the code already.
pub fn failure(answer: Result<Answer, Stop>, is_linking: bool) -> Option<Failure> {
    let answer = match answer {
        Ok(answer) => answer,
        Err(stop) => return Some(stopped(stop, is_linking)),
    };
    let (done, messages) = answer.split_last()?;
    let (exit, last_entered) = (field(done, 1), field(done, 2).parse().ok());
    let errors: Vec<Message> = messages.iter().map(|frame| message(frame)).collect();
    if exit == "OK" && errors.is_empty() {
        return None;
    }
    let exception = messages.iter().position(|frame| field(frame, 1) == "EXCEPTION");
    // The JS and Wasm compilers report their exceptions as errors.
    let exception = exception.map(|index| &errors[index]).or_else(|| {
        let with_trace = errors.iter().find(|error| error.text.contains("\n\tat "));
        let named = errors.iter().find(|error| error.name == "COMPILER_EXCEPTION");
        named.or(with_trace.or(errors.first()).filter(|_| exit == "INTERNAL_ERROR"))
    });
    let located = |causes: Vec<Thrown>, path: &str| {
        let after_frontend = is_linking || is_after_frontend(&causes);
        LocatedCrash { crash: Crash { causes, after_frontend }, path: path.into() }
    };
    // Some releases throw after validating, but only the messages say what is wrong.
    let mut crashes: Vec<LocatedCrash> = (errors.iter())
        .filter_map(|error| {
            let class = complaint_about_own_output(error, is_linking && exception.is_none())?;
            Some(located(vec![unthrown(class, &error.text)], &error.path))
        })
        .collect();
    if crashes.is_empty() {
        let causes = match exception {
            Some(exception) => parse_trace(&exception.text),
            None if errors.is_empty() => vec![unthrown("SilentFailure", exit)],
            None => return Some(Failure::Errors(errors)),
        };
        if exit == "OOM_ERROR"
            || causes.iter().any(|cause| cause.class == "java.lang.OutOfMemoryError")
        {
            return Some(Failure::Exhausted(OUT_OF_MEMORY.into()));
        }
        crashes.push(located(causes, exception.map_or("", |exception| &exception.path)));
    }
    Some(Failure::Crashes { crashes, last_entered })
}

fn field(frame: &[String], index: usize) -> &str {
    frame.get(index).map_or("", String::as_str)
}

fn message(frame: &[String]) -> Message {
    static NAMED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?s)^\[([A-Z0-9_]+)\] (.*)").expect("valid pattern"));
    let text = field(frame, 2);
    let [name, text] = NAMED.captures(text).map_or(["", text], |parts| parts.extract().1);
    Message {
        name: name.into(),
        text: text.into(),
        path: field(frame, 3).into(),
        line: field(frame, 4).parse().unwrap_or(0),
        column: field(frame, 5).parse().unwrap_or(0),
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

/// Reads what `printStackTrace` wrote.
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

    fn judged(exit: &str, messages: &[(&str, &str)]) -> Option<Failure> {
        let frames = messages.iter().map(|(severity, text)| ["message", severity, text]);
        let frames = frames.chain([["done", exit, ""]]);
        failure(Ok(frames.map(|frame| frame.map(String::from).to_vec()).collect()), false)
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
        let text = "[SYNTAX] java.lang.Error: x\n\tat a.B.c(B.kt:1)";
        let Some(Failure::Errors(errors)) = judged("COMPILATION_ERROR", &[("ERROR", text)]) else {
            panic!("not a rejection");
        };
        assert_eq!(errors[0].name, "SYNTAX");
    }

    #[test]
    fn an_exception_that_is_reported_as_a_diagnostic_is_a_crash() {
        let text = "[COMPILER_EXCEPTION] a.Wrapper: in\ncode\n\tat a.B.c(B.kt:1)\nCaused by: a.Root\n\t... 1 more";
        let Some(Failure::Crashes { crashes, .. }) =
            judged("COMPILATION_ERROR", &[("ERROR", text)])
        else {
            panic!("not a crash");
        };
        let root = crashes[0].crash.causes.last().unwrap();
        assert_eq!((&*root.class, &*root.frames[0]), ("a.Root", "a.B.c(B.kt:1)"));
    }

    #[test]
    fn running_out_of_memory_is_no_crash() {
        let text = "a.Wrapper\n\tat a.B.c(B.kt:1)\nCaused by: java.lang.OutOfMemoryError: heap";
        let failure = judged("INTERNAL_ERROR", &[("EXCEPTION", text)]);
        assert!(matches!(failure, Some(Failure::Exhausted(_))), "{failure:?}");
    }
}
