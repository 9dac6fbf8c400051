//! The signature of a compiler crash: what stays of its stack when the program or the build changes.

use super::failure::{Failure, STACK_OVERFLOW, simple_name};
use crate::compiler::{Crash, Thrown};
use crate::triage::tuning::{COMPLAINT_WORDS, SIGNATURE_FRAMES};
use regex::Regex;
use std::collections::BTreeMap;
use std::sync::LazyLock;

const COMPILER: &str = "org.jetbrains.kotlin.";
/// The IR validator's words before each fault of the frontend, which tell nothing of the fault.
pub const BOILERPLATE: &str = "The frontend generated invalid IR. This is a compiler bug, please report it to https://kotl.in/issue. ";

/// Where code generators notice ill-formed IR.
const CHECKS: [&str; 4] = [
    "IrFrameMap.typeOf",
    "TopLevelCodeContext.unsupported",
    "ExpressionCodegen.visitElement",
    "FrameMapBase.leave",
];

/// The innermost frame that is in one of these packages gives the phase. No phase names a backend.
const PHASES: [(&str, &[&str]); 5] = [
    ("lowering", &[".lower.", ".ir.inline.", ".optimizations."]),
    ("codegen", &[".codegen.", ".konan.llvm.", ".irToJs.", ".ir2wasm.", ".js.translate."]),
    ("IR generation", &[".fir.backend.", ".psi2ir."]),
    ("serialization", &[".serialization."]),
    (
        "frontend",
        &[
            ".fir.resolve.",
            ".fir.analysis.",
            ".fir.builder.",
            ".fir.lightTree.",
            ".kotlin.resolve.calls.",
        ],
    ),
];

/// A method of the compiler, without what changes from build to build.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Frame<'a> {
    class: &'a str,
    method: &'a str,
    /// It is a method of a tree's node or of a visitor's base class.
    walks_tree: bool,
}

pub fn failure(crash: &Crash) -> Failure {
    let root = crash.causes.last();
    let (class, message) = root.map_or(("Crash", ""), |it| (simple_name(&it.class), &it.message));
    let frames = Vec::from_iter(top_frames(crash).iter().map(Frame::to_string));
    let complaint_of = |class: &str| Failure::Validation {
        class: class.into(),
        complaint: plain_words(message),
        frames: vec![],
    };
    // Which of the many analyses meets bad bytecode first is chance, so its frames say nothing.
    if crash.causes.iter().any(|cause| simple_name(&cause.class) == "AnalyzerException") {
        complaint_of("AnalyzerException")
    } else if message.starts_with("[IR VALIDATION]") {
        complaint_of("IrValidationError")
    } else if frames.is_empty() {
        complaint_of(class)
    } else if CHECKS.contains(&frames[0].as_str()) {
        Failure::Validation { class: class.into(), complaint: element_kind(message), frames }
    } else {
        Failure::Crash { phase: phase(crash).into(), class: class.into(), frames }
    }
}

/// The words at the start of a message, up to the first that could be a name from the program.
pub fn plain_words(message: &str) -> String {
    static PREAMBLE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(?:\s*(?:\[IR VALIDATION\][^:\n]*|[A-Za-z ]+ \d+|Method owner):)*")
            .expect("valid pattern")
    });
    let message = PREAMBLE.replace(message, "");
    let message = message.trim_start().trim_start_matches(BOILERPLATE);
    let clause = message.split([':', '\n']).next().unwrap_or_default();
    let is_plain = |word: &&str| {
        let is_word = word.starts_with(|c: char| c.is_ascii_alphabetic());
        is_word && word[1..].chars().all(|c| c.is_ascii_lowercase())
    };
    let words = clause.split_whitespace().map(|word| word.trim_end_matches([',', '.']));
    words.take_while(is_plain).take(COMPLAINT_WORDS).collect::<Vec<_>>().join(" ")
}

/// The kind of the first IR element that a message shows, such as `VALUE_PARAMETER`.
fn element_kind(message: &str) -> String {
    static KIND: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:^|:\s)([A-Z][A-Z_]{2,}) ").expect("valid pattern"));
    KIND.captures(message).map_or_else(String::new, |kind| kind[1].into())
}

fn phase(crash: &Crash) -> &'static str {
    let mut frames = crash.causes.iter().rev().flat_map(|cause| &cause.frames);
    let of_frame = |frame: &String| {
        PHASES.iter().find(|(_, parts)| parts.iter().any(|part| frame.contains(part)))
    };
    match frames.find_map(of_frame) {
        Some((name, _)) => name,
        None if crash.after_frontend => "backend",
        None => "frontend",
    }
}

/// The frames down to where the compiler was walking the tree: those below depend on the code round
/// the faulty construct, not on the fault.
fn top_frames(crash: &Crash) -> Vec<Frame<'_>> {
    let mut causes = crash.causes.iter().rev();
    let Some(cause) = causes.find(|cause| frames(cause).next().is_some()) else { return vec![] };
    if simple_name(&cause.class) == STACK_OVERFLOW {
        return cycle(cause);
    }
    let mut top: Vec<Frame> = Vec::new();
    for frame in frames(cause).skip_while(|frame| frame.walks_tree) {
        let has_visitor = top.last().is_some_and(|last| last.method.starts_with("visit"));
        if top.len() == SIGNATURE_FRAMES || frame.walks_tree || has_visitor {
            break;
        } else if top.iter().all(|known| known.method != frame.method) {
            top.push(frame);
        }
    }
    top
}

/// An endless recursion overflows anywhere in its cycle.
fn cycle(overflow: &Thrown) -> Vec<Frame<'_>> {
    let mut counts: BTreeMap<Frame, usize> = BTreeMap::new();
    frames(overflow)
        .filter(|frame| !frame.walks_tree)
        .for_each(|frame| *counts.entry(frame).or_default() += 1);
    let repeats = counts.values().copied().max().unwrap_or_default().min(3);
    counts
        .into_iter()
        .filter(|&(_, count)| count >= repeats)
        .map(|(frame, _)| frame)
        .take(SIGNATURE_FRAMES)
        .collect()
}

fn frames(thrown: &Thrown) -> impl Iterator<Item = Frame<'_>> {
    thrown.frames.iter().filter_map(|frame| Frame::parse(frame))
}

impl<'a> Frame<'a> {
    /// `None` for what is not the compiler's own, or only passes a call or an error on.
    fn parse(text: &'a str) -> Option<Self> {
        let name = text.split('(').next()?.rsplit('/').next()?.strip_prefix(COMPILER)?;
        let (path, method) = name.rsplit_once('.')?;
        let is_name = |part: &&str| part.starts_with(char::is_uppercase) && *part != "DefaultImpls";
        let class = simple_name(path).split('$').rfind(is_name)?;
        let is_helper = ["com.", "utils.", "storage.", "fir.utils.exceptions."]
            .iter()
            .any(|p| name.starts_with(p))
            || class.ends_with("ExceptionKt")
            || method.starts_with(['$', '<']) && class.ends_with("Exception")
            || ["access$", "throw", "$$$report"].iter().any(|start| method.starts_with(start))
            || method.ends_with("$default");
        let is_tree = ["ir.", "fir.", "psi."].iter().any(|root| {
            let rest = name.strip_prefix(root).unwrap_or_default();
            ["declarations.", "expressions.", "visitors.", "util.TransformKt", "Ir", "Fir", "Kt"]
                .iter()
                .any(|p| rest.starts_with(p))
        });
        let method = method.split('$').next()?;
        let walks_tree = is_tree
            && ["accept", "transform", "visit"].iter().any(|start| method.starts_with(start));
        (!is_helper).then_some(Self { class, method, walks_tree })
    }
}

impl std::fmt::Display for Frame<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}.{}", self.class, self.method)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `~` stands for the compiler's package.
    fn signature_of(class: &str, message: &str, frames: &[&str]) -> String {
        let frames = frames
            .iter()
            .map(|frame| format!("{}(A.kt:7)", frame.replace('~', COMPILER)))
            .collect();
        let wrapper = Thrown {
            class: "java.lang.RuntimeException".into(),
            message: "in /tmp/a.kt".into(),
            frames: vec![],
        };
        let root = Thrown { class: class.into(), message: message.into(), frames };
        failure(&Crash { causes: vec![wrapper, root], after_frontend: true }).to_string()
    }

    #[test]
    fn names_helpers_and_the_surrounding_code_leave_no_trace() {
        let frames = [
            "java.util.ArrayList.get",
            "~backend.common.CompilationExceptionKt.compilationException",
            "~backend.common.lower.Loops$build$1.pick$lambda$3",
            "~backend.common.lower.Loops.access$pick",
            "~backend.common.lower.Loops.visitCall",
            "~backend.common.lower.Loops.visitWhen",
        ];
        let signature = signature_of("java.lang.IllegalStateException", "no foo in Bar", &frames);
        assert_eq!(
            signature,
            "crash in lowering: IllegalStateException at Loops.pick < Loops.visitCall"
        );
    }

    #[test]
    fn a_validator_is_known_by_its_complaint() {
        let ir = signature_of(
            "IrValidationError",
            "[IR VALIDATION] SomePhase: Duplicate node found: CALL foo",
            &[],
        );
        assert_eq!(ir, "crash in validation: IrValidationError (Duplicate node found)");
        let early = format!("{BOILERPLATE}Duplicate node found: CALL foo");
        assert_eq!(signature_of("IrValidationError", &early, &[]), ir);
        let bytecode = signature_of(
            "asm.AnalyzerException",
            "Error at instruction 9: Expected I, but found La/B;",
            &["~codegen.A.b"],
        );
        assert_eq!(bytecode, "crash in validation: AnalyzerException (Expected I but found)");
    }

    #[test]
    fn an_overflow_is_known_by_its_cycle() {
        let cycle = ["~ir.types.A.f", "~ir.types.B.g"].repeat(9);
        let overflow = |frames: &[&str]| signature_of("java.lang.StackOverflowError", "", frames);
        assert_eq!(overflow(&cycle), overflow(&[&["~name.Name.hashCode"], &cycle[1..]].concat()));
    }
}
