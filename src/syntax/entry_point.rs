//! Gives a program that has tests or a `main` the `box()` that every later stage works with.

use super::declarations::{Declaration, File, Kind, files_of};
use super::test_cases::{cases_in, with_tests};
use super::{MAX_PROGRAM_BYTES, Program, SyntaxError, decode, markup};

/// The types of `main`'s parameter, without spaces, `kotlin.` and `?`.
const ARGUMENTS: [&str; 2] = ["Array<String>", "Array<outString>"];

impl Program {
    /// Reads a file as it was saved: any encoding that [`decode`] takes, with test markup, and with
    /// tests or a `main` in place of `box()`.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SyntaxError> {
        if bytes.len() > 2 * MAX_PROGRAM_BYTES + 2 {
            return Err(SyntaxError::TooLarge);
        }
        with_box(Self::parse(markup::expand(&decode(bytes)?))?)
    }
}

/// The program as it is if it has a `box()`, has nothing to call, or must not be run.
fn with_box(program: Program) -> Result<Program, SyntaxError> {
    let files = files_of(&program);
    let is_box = |it: &Declaration| {
        it.kind == Kind::Function && it.name.trim_matches('`') == "box" && !it.needs_arguments()
    };
    if program.is_marked_compile_only() || files.iter().flat_map(|it| &it.declarations).any(is_box)
    {
        return Ok(program);
    }
    let cases = cases_in(&files);
    let program = with_tests(&program, &cases)?;
    if !cases.is_empty() {
        return Ok(program);
    }
    let files = files_of(&program);
    let found = files.iter().rev().find_map(|file| Some((file, call_of_main(file)?)));
    let Some((file, call)) = found else { return Ok(program) };
    let edit = file.with_function(&program, "fun box()", &[call]);
    program.edited(&[edit]).ok_or(SyntaxError::TooLarge)
}

fn call_of_main(file: &File) -> Option<String> {
    let mut mains = Vec::from_iter(file.declarations.iter().map(|it| (String::new(), it)));
    static_members(&file.declarations, "", &mut mains);
    let callable = mains.into_iter().filter_map(|(owner, it)| {
        let call = call(it).filter(|_| it.kind == Kind::Function && it.name == "main")?;
        let is_bare = call == "main()";
        // Only a top-level `main` may do without its parameter.
        let call = (owner.is_empty() || !is_bare && it.receiver.is_empty())
            .then(|| owner.clone() + &call)?;
        Some(((!owner.is_empty(), is_bare), it.has("suspend"), call))
    });
    let (_, suspends, call) = callable.min_by_key(|found| found.0)?;
    Some(if suspends { format!("helpers.runSuspending {{ {call} }}") } else { call })
}

/// Adds the `@JvmStatic` functions of objects, each with the path to it.
fn static_members<'a>(
    declarations: &'a [Declaration<'a>],
    path: &str,
    found: &mut Vec<(String, &'a Declaration<'a>)>,
) {
    for class in declarations.iter().filter(|it| path.is_empty() || !it.has("private")) {
        let path = format!("{path}{}.", class.name);
        let is_static = |it: &&Declaration| {
            !it.has("private")
                && it.annotations.iter().any(|name| name.last() == Some(&"JvmStatic"))
        };
        let members = class.members.iter().filter(|_| class.kind == Kind::Object);
        found.extend(members.filter(is_static).map(|member| (path.clone(), member)));
        static_members(&class.members, &path, found);
    }
}

/// The call with no arguments, if the function has the signature of an entry point.
fn call(main: &Declaration) -> Option<String> {
    let plain = |text: &str| text.replace("kotlin.", "").replace('?', "");
    let is_arguments = |text: &str| ARGUMENTS.contains(&plain(text).as_str());
    let call = match (main.receiver.strip_suffix('.'), main.parameters.as_slice()) {
        (Some(receiver), []) if is_arguments(receiver) => "arrayOf<String>().main()",
        _ if !main.receiver.is_empty() => return None,
        (_, []) => "main()",
        (_, [tokens]) => {
            let ty = tokens.iter().skip_while(|it| !it.is(":")).skip(1);
            let ty: String = ty.take_while(|it| !it.is("=")).map(|it| it.text).collect();
            match tokens.iter().any(|it| it.is("vararg")) {
                true if plain(&ty) == "String" => "main(*arrayOf<String>())",
                false if is_arguments(&ty) => "main(arrayOf())",
                _ => return None,
            }
        }
        _ => return None,
    };
    Some(call.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn read(text: &str) -> String {
        Program::from_bytes(text.as_bytes()).unwrap().text().into()
    }

    #[test]
    fn each_form_of_main_is_called() {
        for (text, call) in [
            ("fun main() = println()", "main()"),
            ("fun main() {}\nfun main(args: Array<out String>?) {}", "main(arrayOf())"),
            ("fun main(vararg args: String) {}", "main(*arrayOf<String>())"),
            ("fun Array<String>.main() {}", "arrayOf<String>().main()"),
            ("suspend fun main() {}", "helpers.runSuspending { main() }"),
            (
                "class A { companion object { @JvmStatic fun main(a: Array<String>) {} } }",
                "A.Companion.main(arrayOf())",
            ),
            ("import kotlin.test.*\nfun main() {}", "main()"),
        ] {
            let with_box = read(text);
            assert_eq!(with_box, format!("{text}\n\nfun box() {{\n    {call}\n}}\n"));
            assert_eq!(read(&with_box), with_box);
        }
    }

    #[test]
    fn other_programs_stay_as_they_are() {
        for text in [
            "fun main() {}\nfun box() = \"OK\"\n",
            "fun main(n: Int) {}\n",
            "fun <T> main() {}\n",
            "class A { fun main() {} } // fun main() {}\n",
            "object A { fun main(args: Array<String>) {} }\n",
            "// TCE_COMPILE_ONLY\nimport kotlin.test.Test\n@Test fun a() {}\n",
        ] {
            assert_eq!(read(text), text);
        }
    }

    #[test]
    fn later_files_keep_their_lines() {
        assert_eq!(
            read("// FILE: a.kt\nfun main() {} // end\n// FILE: b.kt\nval b = 1\n"),
            "// FILE: a.kt\nfun main() {}; fun box() { main(); } // end\n// FILE: b.kt\nval b = 1\n"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn broken_code_never_panics(
            text in r#"(import kotlin\.test\.\*\n)?(fun |main|class A|object |@Test |@|import |kotlin\.test\.Test|[(){}<>:,."\n]){1,14}"#
        ) {
            let _ = Program::from_bytes(text.as_bytes());
        }
    }
}
