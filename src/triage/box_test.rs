//! Turning a program into one whose `box()` returns `OK` exactly when it behaves as it should.

use super::outline::Outline;
use super::shrink::NOT_SELF_CHECKING;
use crate::compiler::{Ending, Run};
use crate::syntax::{Edit, Program, Span};

const CAPTURE: &str = "val printed = StringBuilder()
fun print(value: Any?) { printed.append(value) }
fun println(value: Any? = \"\") { printed.append(value).append('\\n') }
";

/// `right` is a run on a backend that gets the program right. Without one, a program that is not
/// self-checking only has to compile. Text before the end of `box()`'s file keeps its offsets.
pub fn box_test(program: &Program, right: Option<&Run>) -> Option<Program> {
    let outline = Outline::new(program);
    let Some(entry) = outline.top_level_function("box") else {
        let end = program.kotlin_files().last()?.span.end;
        return program.edited(&[Edit::insert(end, "fun box(): String = \"OK\"\n")]);
    };
    let returns_ok =
        |run: &Run| run.ending == Ending::Returned(Some("OK".into())) && run.output.is_empty();
    let returns_string = outline.source(entry.tokens.clone()).contains('"')
        || outline.source(entry.types.clone()) == "String";
    let blank = |at: usize, text: &str| {
        Edit::replace(Span::new(at, at + text.len()), " ".repeat(text.len()))
    };
    let mut edits: Vec<Edit> =
        program.text().match_indices(NOT_SELF_CHECKING).map(|(at, text)| blank(at, text)).collect();
    if right.map_or(program.is_self_checking() && returns_string, returns_ok) {
        return program.edited(&edits);
    }
    let is_free = |name: &&str| outline.mentions(outline.all(), name).is_empty();
    let name = ["act", "sut", "bug", "b0x"].into_iter().find(is_free)?;
    edits.push(outline.replace(entry.name?..entry.name? + 1, name));
    let mut test = String::new();
    if right.is_some()
        && outline.words(outline.all()).any(|word| word == "print" || word == "println")
    {
        test += CAPTURE;
        let qualified = program.text().match_indices("kotlin.io.print");
        edits.extend(qualified.map(|(at, _)| blank(at, "kotlin.io.")));
    }
    let checks_output = !test.is_empty();
    test += "fun box(): String {\n";
    match right.map(|run| &run.ending) {
        Some(Ending::Returned(Some(result))) => {
            let result = literal(result);
            test += &format!(
                "    val result: Any? = {name}()\n    if (result != {result}) return \"Fail: $result\"\n"
            );
        }
        Some(Ending::Returned(None)) => test += &format!("    {name}()\n"),
        Some(Ending::Threw { class, .. }) => {
            test += &format!(
                "    if (runCatching {{ {name}() }}.exceptionOrNull() !is {class}) return \"Fail: no {class}\"\n"
            );
        }
        _ => {}
    }
    if let Some(run) = right.filter(|_| checks_output) {
        test += &format!(
            "    if (printed.toString() != {}) return \"Fail: $printed\"\n",
            literal(&run.output)
        );
    }
    test += "    return \"OK\"\n}\n";
    let file = program.file_at(outline.span(entry.tokens.clone()).start)?;
    edits.push(Edit::insert(program.files()[file].span.end, test));
    program.edited(&edits)
}

fn literal(text: &str) -> String {
    let escape = |unit: u16| match u8::try_from(unit).map(char::from) {
        Ok('\n') => "\\n".into(),
        Ok(special @ ('"' | '\\' | '$')) => format!("\\{special}"),
        Ok(plain @ ' '..='~') => plain.to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    format!("\"{}\"", text.encode_utf16().map(escape).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn test_of(text: &str, right: Option<Run>) -> String {
        let test = box_test(&Program::parse(text).unwrap(), right.as_ref()).unwrap();
        assert!(test.is_self_checking());
        test.text().to_owned()
    }

    #[test]
    fn a_program_that_checks_itself_stays_and_one_without_box_gains_it() {
        assert_eq!(test_of("fun box() = \"OK\"", None), "fun box() = \"OK\"\n");
        assert_eq!(test_of("class A", None), "class A\nfun box(): String = \"OK\"\n");
    }

    #[test]
    fn the_right_run_becomes_the_expectation() {
        let right = Run { ending: Ending::Returned(Some("$é".into())), output: "1\n".into() };
        let test = test_of("fun box() = f(println(1))\n// TCE_NOT_SELF_CHECKING", Some(right));
        assert!(test.starts_with("fun act() = f(println(1))\n"), "{test}");
        assert!(test.contains(r#"if (result != "\$\u00e9") return"#), "{test}");
        assert!(test.contains(r#"if (printed.toString() != "1\n") return"#), "{test}");
    }
}
