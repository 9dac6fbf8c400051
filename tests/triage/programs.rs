//! Programs with bugs, and the fault that is planted for some of them.

use tce::internals::compiler::CompiledCode;
use tce::internals::oracle::{Evidence, Symptom};
use tce::internals::skeleton::{Entry, Step};
use tce::internals::syntax::{Program, Span};

pub const NOISE: &str = r#"
interface Shape { fun area(): Int }
class Square(val side: Int) : Shape { override fun area() = side * side }
fun total(shapes: List<Shape>): Int {
    var sum = 0
    for (shape in shapes) sum += shape.area()
    return sum
}
"#;

/// Suppressing an error crashes every release.
pub const CRASH: &str = r#"
fun scale(value: Int, factor: Int) = value * factor
class Ruler(val unit: Int) {
    @Suppress("NO_VALUE_FOR_PARAMETER")
    fun measure(length: Int): Int {
        val doubled = length + length
        return scale(doubled) + unit
    }
}
fun box(): String = if (total(listOf(Square(2))) + Ruler(1).measure(3) > 0) "OK" else "none"
"#;

/// The same crash, in a program that is reduced already.
pub const CRASH_ALONE: &str =
    "fun f(x: Int) {}\n@Suppress(\"NO_VALUE_FOR_PARAMETER\") val y = f()\n";

/// Miscompiled by [`plant_fault`], with `jvm-class-lambdas` as its witness.
pub const WRONG: &str = r#"
fun isSound(): Boolean = "sound".last() == 'd'
fun box(): String {
    if (total(listOf(Square(2), Square(3))) != 13) return "wrong area"
    if (!isSound()) return "not so"
    return "OK"
}
"#;

/// Makes `jvm` get two things wrong: the constant "sound" anywhere, and "noise" in an enum class.
pub fn plant_fault(code: CompiledCode) {
    let files = code.files.iter().flat_map(walkdir::WalkDir::new).flatten();
    for file in files.filter(|file| code.backend.name == "jvm" && file.file_type().is_file()) {
        let mut bytes = std::fs::read(file.path()).unwrap();
        let is_enum = bytes.windows(14).any(|name| name == b"java/lang/Enum");
        let is_hit =
            |constant: &[u8]| constant == b"\0\x05sound" || is_enum && constant == b"\0\x05noise";
        if let Some(at) = bytes.windows(7).position(is_hit) {
            bytes[at + 6] = b't';
            std::fs::write(file.path(), bytes).unwrap();
        }
    }
}

/// Every backend fails this self-check, so there is no witness.
pub const WRONG_EVERYWHERE: &str = r#"
var ticks = 0
fun tick() { ticks++ }
fun box(): String {
    if (total(listOf(Square(2))) != 4) return "wrong area"
    tick()
    if (ticks != 2) return "wrong count"
    return "OK"
}
"#;

/// Miscompiled by [`plant_fault`] too, through another constant, in quite other code.
pub const WRONG_ELSEWHERE: &str = r#"
enum class Tone(val word: String) { LOUD("noise") }
fun box(): String = if (Tone.LOUD.word.last() == 'e') "OK" else "not so"
"#;

/// [`plant_fault`] makes its recursion endless.
pub const OVERFLOW: &str = r#"
fun spin(): Int = if ("sound".last() == 'd') 0 else spin() + 1
class Unused
fun box(): String = if (spin() == 0) "OK" else "no"
"#;

pub const HEALTHY: &str = "fun box() = \"OK\"";

pub fn entry(text: &str) -> Entry {
    Entry::untyped(Program::parse(text).unwrap())
}

pub fn buried(bug: &str) -> Entry {
    entry(&format!("{NOISE}{bug}"))
}

pub fn wrong_result() -> Symptom {
    Symptom {
        backends: vec!["jvm".into()],
        witnesses: vec!["jvm-class-lambdas".into()],
        traced: false,
        evidence: Evidence::FailedSelfCheck { thrown: None, detail: "\"no\"".into() },
    }
}

/// [`WRONG`] as if two wrappers had made it, of which only `saved` matters.
pub fn mutant(value: &str) -> Entry {
    let (harmless, needed) = (format!("run {{ {value} }}"), "if (isSound()) \"OK\" else \"no\"");
    let helper = WRONG.lines().nth(1).unwrap();
    let mut entry = buried(&format!(
        "{helper}\nfun box(): String {{\n    Square({harmless})\n    return {needed}\n}}"
    ));
    let text = entry.program.text();
    let step = |kind: &str, whole: &str, inner: &str| {
        let start = text.find(whole).unwrap();
        let at = start + whole.find(inner).unwrap();
        let (span, inner) =
            (Span::new(start, start + whole.len()), Some(Span::new(at, at + inner.len())));
        Step { mutator: "wrap".into(), kind: kind.into(), span, inner, ..Step::default() }
    };
    entry.lineage.steps = vec![step("run", &harmless, value), step("saved", needed, "\"OK\"")];
    entry
}

/// [`WRONG_ELSEWHERE`] with the wrapper that [`mutant`] needs, in a place where it does no harm.
pub fn bystander() -> Entry {
    let mut entry = entry(&WRONG_ELSEWHERE.replace("Tone.LOUD", "run { Tone.LOUD }"));
    let start = entry.program.text().find("run {").unwrap();
    let (span, inner) = (Span::new(start, start + 17), Some(Span::new(start + 6, start + 15)));
    entry.lineage.steps =
        vec![Step { mutator: "wrap".into(), kind: "saved".into(), span, inner, ..Step::default() }];
    entry.lineage.seed = Some("tones.kt".into());
    entry
}
