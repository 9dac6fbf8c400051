//! Turning a program into one whose `box()` returns `OK` exactly when it behaves as it should.

use super::outline::{Outline, name_node};
use super::shrink::NOT_SELF_CHECKING;
use crate::compiler::{Ending, Run};
use crate::syntax::{Edit, Program, Span, Tree};

const CAPTURE: &str = "val printed = StringBuilder()
fun print(value: Any?) { printed.append(value) }
fun println(value: Any? = \"\") { printed.append(value).append('\\n') }
";

/// `right` is a run on a backend that gets the program right. Without one, a program that is not
/// self-checking only has to compile. Text before the end of `box()`'s file keeps its offsets.
pub fn box_test(tree: &Tree, right: Option<&Run>) -> Option<Program> {
    let (program, outline) = (tree.program(), Outline::new(tree));
    let Some(entry) = outline.entry else {
        let end = program.kotlin_files().last()?.span.end;
        return program.edited(&[Edit::insert(end, "fun box(): String = \"OK\"\n")]);
    };
    let returns_ok =
        |run: &Run| run.ending == Ending::Returned(Some("OK".into())) && run.output.is_empty();
    let returns_string =
        entry.text().contains('"') || entry.after(":").is_some_and(|ty| ty.text() == "String");
    let blank = |at: usize, text: &str| {
        Edit::replace(Span::new(at, at + text.len()), " ".repeat(text.len()))
    };
    let mut edits: Vec<Edit> =
        program.text().match_indices(NOT_SELF_CHECKING).map(|(at, text)| blank(at, text)).collect();
    if right.map_or(program.expectation().returns_ok && returns_string, returns_ok) {
        return program.edited(&edits);
    }
    let name = ["act", "sut", "bug", "b0x"].into_iter().find(|name| !outline.has_name(name))?;
    edits.push(Edit::replace(name_node(entry)?.span(), name));
    let mut test = String::new();
    if right.is_some() && (outline.has_name("print") || outline.has_name("println")) {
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
    let file = program.file_at(entry.span().start)?;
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
