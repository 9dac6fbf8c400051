//! The `kotlin.test` functions of a program, and a `box()` that runs them as a test runner would.

use super::declarations::{Declaration, File, Kind, files_of};
use super::{Edit, Program, Span, SyntaxError, Token, apply_edits, dotted_name};

const ANNOTATIONS: [&str; 4] = ["Test", "BeforeTest", "AfterTest", "Ignore"];

/// One `@Test` function, on one class that declares or inherits it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TestCase {
    /// Such as `Outer.Inner.adds`.
    pub name: String,
    /// The function's declaration, from its annotations on.
    pub function: Span,
    /// The index of its class's file.
    file: usize,
    /// Makes the instance; empty for a top-level function.
    instance: String,
    before: Vec<Call>,
    call: Call,
    after: Vec<Call>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Call {
    name: String,
    suspends: bool,
}

/// The tests that a runner would run, in the order of the text.
pub fn test_cases(program: &Program) -> Vec<TestCase> {
    cases_in(&files_of(program))
}

pub(super) fn cases_in(files: &[File]) -> Vec<TestCase> {
    let mut finder = Finder { files, cases: Vec::new() };
    for file in files {
        let functions = Vec::from_iter(file.declarations.iter().map(|it| (file, it)));
        finder.add(file, &functions, "", "");
        finder.search(file, &file.declarations, "", "");
    }
    finder.cases
}

/// The program with a `box()` that runs `cases`, and without the annotations, which only a test
/// framework understands. Every line keeps its number.
pub fn with_tests(program: &Program, cases: &[TestCase]) -> Result<Program, SyntaxError> {
    let files = files_of(program);
    let mut edits = Vec::from_iter(files.iter().flat_map(|file| removals(program, file, &files)));
    let package_of =
        |index| files.iter().find(|file| file.index == index).map_or("", |file| &file.package);
    let module_of = |case: &&TestCase| program.files()[case.file].module;
    // The root package can name every other, and no other can name it.
    let host = cases.iter().max_by_key(|it| (module_of(it), package_of(it.file).is_empty()));
    if let Some(host) = host.map(|case| case.file) {
        let mut lines = Vec::new();
        for case in cases {
            let package = package_of(case.file);
            let is_at_hand = package.is_empty() || package == package_of(host);
            lines.extend(case.lines(&if is_at_hand {
                String::new()
            } else {
                format!("{package}.")
            }));
        }
        lines.push("return \"OK\"".into());
        edits.extend(
            files
                .iter()
                .find(|it| it.index == host)
                .map(|file| file.with_function(program, "fun box(): String", &lines)),
        );
    }
    // Edits cross only in code that does not parse.
    apply_edits(program.text(), &edits).map_or_else(|| Ok(program.clone()), Program::parse)
}

impl TestCase {
    fn lines(&self, qualifier: &str) -> Vec<String> {
        let has_fixtures = !self.before.is_empty() || !self.after.is_empty();
        let receiver = match self.instance.as_str() {
            "" => qualifier.to_owned(),
            _ if has_fixtures => "test.".into(),
            instance => format!("{qualifier}{instance}."),
        };
        let text = |Call { name, suspends }: &Call| match suspends {
            true => format!("helpers.runSuspending {{ {receiver}{name}() }}"),
            false => format!("{receiver}{name}()"),
        };
        let indented = |line: String| format!("    {line}");
        let mut lines = Vec::from_iter(self.before.iter().chain([&self.call]).map(text));
        if !self.after.is_empty() {
            let (body, after) = (lines.into_iter(), self.after.iter().map(text));
            lines = vec!["try {".into()];
            lines.extend(body.map(indented).chain(["} finally {".into()]));
            lines.extend(after.map(indented).chain(["}".into()]));
        }
        if has_fixtures && !self.instance.is_empty() {
            let body =
                [format!("val test = {qualifier}{}", self.instance)].into_iter().chain(lines);
            // The type argument keeps the last call from being an expression.
            lines = vec!["kotlin.run<Unit> {".into()];
            lines.extend(body.map(indented).chain(["}".into()]));
        }
        lines
    }
}

type Member<'a> = (&'a File<'a>, &'a Declaration<'a>);

struct Finder<'a> {
    files: &'a [File<'a>],
    cases: Vec<TestCase>,
}

impl<'a> Finder<'a> {
    /// `path` names the class round `declarations`, and `outer` makes one. Both end with a dot.
    fn search(&mut self, file: &'a File, declarations: &'a [Declaration], path: &str, outer: &str) {
        for class in declarations.iter().filter(|it| it.kind != Kind::Function) {
            if class.has("private") || self.is(file, class, "Ignore") {
                continue;
            }
            let name = format!("{path}{}", class.name);
            let instance = match class.kind {
                Kind::Object => name.clone(),
                _ if class.has("inner") => format!("{outer}{}()", class.name),
                _ => format!("{name}()"),
            };
            let is_abstract = ["abstract", "sealed", "enum"].iter().any(|word| class.has(word));
            if class.kind != Kind::Interface && !is_abstract && !class.needs_arguments() {
                self.add(file, &self.members((file, class)), &format!("{name}."), &instance);
            }
            self.search(file, &class.members, &format!("{name}."), &format!("{instance}."));
        }
    }

    /// Those of its supertypes first.
    fn members(&self, class: Member<'a>) -> Vec<Member<'a>> {
        let (mut classes, mut next) = (vec![class], 0);
        while let Some(&(file, class)) = classes.get(next) {
            for name in &class.supertypes {
                let is_new = |it: &Member| !classes.iter().any(|seen| std::ptr::eq(seen.1, it.1));
                let all =
                    self.files.iter().flat_map(|it| it.classes().into_iter().map(move |c| (it, c)));
                let named = all.filter(|it| it.1.name == *name).filter(is_new);
                let nearest =
                    named.max_by_key(|it| (it.0.index == file.index, it.0.package == file.package));
                classes.extend(nearest);
            }
            next += 1;
        }
        let of_class = |(file, class): Member<'a>| class.members.iter().map(move |it| (file, it));
        classes.into_iter().rev().flat_map(of_class).collect()
    }

    fn add(&mut self, file: &File, members: &[Member<'a>], path: &str, instance: &str) {
        let marked = |annotation: &str| {
            let mut found: Vec<&Declaration> = Vec::new();
            for &(file, function) in members {
                let is_callable = function.kind == Kind::Function
                    && !function.needs_arguments()
                    && !["private", "protected"].iter().any(|word| function.has(word));
                if is_callable && self.is(file, function, annotation) {
                    found.retain(|overridden| overridden.name != function.name);
                    found.push(function);
                }
            }
            found
        };
        let call = |it: &Declaration| Call { name: it.name.into(), suspends: it.has("suspend") };
        let [before, mut after] = ["BeforeTest", "AfterTest"]
            .map(|annotation| Vec::from_iter(marked(annotation).into_iter().map(call)));
        after.reverse();
        let (mut tests, ignored) = (marked("Test"), marked("Ignore"));
        tests.retain(|test| ignored.iter().all(|it| it.name != test.name));
        self.cases.extend(tests.into_iter().map(|test| TestCase {
            name: format!("{path}{}", test.name).replace('`', ""),
            function: test.span,
            file: file.index,
            instance: instance.into(),
            before: before.clone(),
            call: call(test),
            after: after.clone(),
        }));
    }

    fn is(&self, file: &File, declaration: &Declaration, annotation: &str) -> bool {
        let mut used = declaration.annotations.iter();
        used.any(|it| meaning(it, file, self.files) == Some(annotation))
    }
}

/// Which of [`ANNOTATIONS`] the name of an annotation stands for in `file`.
fn meaning(name: &[&str], file: &File, files: &[File]) -> Option<&'static str> {
    let of_framework = |path: &[&str]| match path {
        ["kotlin", "test", last] => ANNOTATIONS.into_iter().find(|known| known == last),
        _ => None,
    };
    let &[simple] = name else { return of_framework(name) };
    if let Some(import) = file.imports.iter().find(|it| it.name == Some(simple)) {
        return of_framework(&import.path);
    }
    let known = of_framework(&["kotlin", "test", simple])?;
    let mut neighbours = files.iter().filter(|other| other.package == file.package);
    let is_own = neighbours
        .any(|it| it.declarations.iter().any(|own| own.name == simple && own.has("annotation")));
    let has_all = file.imports.iter().any(|it| it.name.is_none() && it.path == ["kotlin", "test"]);
    (has_all && !is_own).then_some(known)
}

/// Edits that take the framework's annotations and their imports out.
fn removals(program: &Program, file: &File, files: &[File]) -> Vec<Edit> {
    let imports = file.imports.iter().filter(|it| it.path.len() == 3 && it.name.is_some());
    let imports = imports.filter(|it| meaning(&it.path, file, files).is_some()).map(|it| it.span);
    let annotation = |(index, token): (usize, &Token)| {
        let name = dotted_name(file.tokens.get(index + 1..).filter(|_| token.is("@"))?);
        meaning(&name, file, files)?;
        Some(token.span().to(file.tokens[file.after_annotation(index) - 1].span()))
    };
    let with_blanks = |span: Span| {
        let rest = &program.text()[span.end..];
        Span::new(span.start, span.end + rest.len() - rest.trim_start_matches([' ', '\t']).len())
    };
    let spans = imports.chain(file.tokens.iter().enumerate().filter_map(annotation));
    let line_breaks = |span| "\n".repeat(program.slice(span).matches('\n').count());
    spans.map(|span| Edit::replace(with_blanks(span), line_breaks(span))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str) -> Vec<String> {
        test_cases(&Program::parse(text).unwrap()).into_iter().map(|it| it.name).collect()
    }

    #[test]
    fn tests_are_found_where_a_runner_finds_them() {
        let text = "import kotlin.test.*
            @Test fun top() {}
            abstract class Base<T>(val n: Int) { @Test fun inherited() {}; @Test open fun dropped() {} }
            class A(val m: Map<Int, Int> = mapOf()) : Base<Int>(1), Comparable<A> {
                val kind = A::class
                @Ignore override fun dropped() {}
                @Test @Ignore fun ignored() {}
                @Test fun `two words`() { class Local { @Test fun no() {} } }
                class B { @kotlin.test.Test fun nested() = Unit }
                inner class C { @Test fun inside() {} }
            }
            object O { @Test fun single() {} }
            @Ignore class Off { @Test fun no() {} }
            class Needy(val n: Int) { @Test fun no() {} }";
        let expected =
            ["top", "A.inherited", "A.two words", "A.B.nested", "A.C.inside", "O.single"];
        assert_eq!(names(text), expected);
    }

    #[test]
    fn only_the_annotations_of_kotlin_test_count() {
        assert_eq!(names("import kotlin.test.Test as Check\n@Check fun a() {}"), ["a"]);
        for header in [
            "",
            "import org.junit.Test\nimport kotlin.test.*",
            "import kotlin.test.*\nannotation class Test",
        ] {
            assert!(names(&format!("{header}\n@Test fun a() {{}}")).is_empty(), "{header}");
        }
    }

    #[test]
    fn box_runs_each_test_on_a_new_instance_between_its_fixtures() {
        let text = "import kotlin.test.Test\nimport kotlin.test.*\nclass A {\n\
                    @BeforeTest fun up() {}\n@AfterTest() fun down() {}\n@Test\nfun a() {}\n}\n";
        let expected =
            "\nimport kotlin.test.*\nclass A {\nfun up() {}\nfun down() {}\n\nfun a() {}\n}\n
fun box(): String {
    kotlin.run<Unit> {
        val test = A()
        try {
            test.up()
            test.a()
        } finally {
            test.down()
        }
    }
    return \"OK\"
}
";
        assert_eq!(Program::from_bytes(text.as_bytes()).unwrap().text(), expected);
    }
}
