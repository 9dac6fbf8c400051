//! The methods and lines of the compiler that were reached, as a listing and as LCOV.

use crate::compiler::Probes;
use crate::toolchain::{SourceClass, SourceMethod};
use std::collections::BTreeMap;
use std::fmt::Write;

/// A line counts as reached if any block on it was.
type Lines = BTreeMap<u32, bool>;

pub struct Coverage<'a> {
    pub classes: &'a [SourceClass],
    pub hit: &'a Probes,
}

fn reached(all: impl Iterator<Item = bool>) -> (usize, usize) {
    all.fold((0, 0), |(reached, count), is_reached| (reached + usize::from(is_reached), count + 1))
}

/// Runs of neighbouring lines, such as `3-5, 9`.
fn ranges(lines: impl Iterator<Item = u32>) -> String {
    let lines = Vec::from_iter(lines);
    let run = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    Vec::from_iter(lines.chunk_by(|a, b| a + 1 == *b).map(run)).join(", ")
}

impl Coverage<'_> {
    fn is_reached(&self, method: &SourceMethod) -> bool {
        self.hit.contains(method.first_probe)
    }

    fn lines<'m>(&self, methods: impl IntoIterator<Item = &'m SourceMethod>) -> Lines {
        let mut lines = Lines::new();
        for method in methods {
            for (probe, block) in (method.first_probe..).zip(&method.blocks) {
                let is_hit = self.hit.contains(probe);
                block.iter().for_each(|&line| *lines.entry(line).or_default() |= is_hit);
            }
        }
        lines
    }

    fn files(&self) -> BTreeMap<&str, Vec<&SourceClass>> {
        let mut files: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        let with_code = self.classes.iter().filter(|class| !class.methods.is_empty());
        with_code.for_each(|class| files.entry(&class.file).or_default().push(class));
        files
    }

    /// The methods reached and in all, and then the same of lines.
    fn counts(&self, file: &[&SourceClass]) -> [usize; 4] {
        let methods = || file.iter().flat_map(|class| &class.methods);
        let (methods, lines) = (
            reached(methods().map(|it| self.is_reached(it))),
            reached(self.lines(methods()).into_values()),
        );
        [methods.0, methods.1, lines.0, lines.1]
    }

    /// A row for each package, and the total.
    pub fn by_package(&self) -> String {
        let mut packages: BTreeMap<String, [usize; 4]> = BTreeMap::new();
        for (file, classes) in self.files() {
            let package = file.rsplit_once('/').unwrap_or_default().0.replace('/', ".");
            add(packages.entry(package).or_default(), self.counts(&classes));
        }
        let mut text = format!("{:>15} {:>15}  package\n", "methods", "lines");
        for (package, [methods, all_methods, lines, all_lines]) in packages {
            let (methods, lines) =
                (format!("{methods}/{all_methods}"), format!("{lines}/{all_lines}"));
            let _ = writeln!(text, "{methods:>15} {lines:>15}  {package}");
        }
        text + &self.total()
    }

    /// Each method of each file, with the lines of it that were not reached.
    pub fn by_method(&self) -> String {
        let mut text = String::new();
        for (file, classes) in self.files() {
            let _ = writeln!(text, "{file}: {}", summary(self.counts(&classes)));
            for (class, method) in methods_of(&classes) {
                let lines = self.lines([method]);
                let missed = ranges(lines.iter().filter(|it| !it.1).map(|it| *it.0));
                let (state, place) = match (self.is_reached(method), missed.is_empty()) {
                    (true, false) => ("partly", format!("; lines not reached: {missed}")),
                    (true, true) => ("reached", String::new()),
                    (false, _) => ("unreached", String::new()),
                };
                let first = lines.keys().next().map(|it| format!(" at line {it}"));
                let (name, first) = (name_of(class, method), first.unwrap_or_default());
                let _ = writeln!(text, "  {state:<9} {name}{first}{place}");
            }
        }
        text + &self.total()
    }

    fn total(&self) -> String {
        let mut total = [0; 4];
        self.files().values().for_each(|classes| add(&mut total, self.counts(classes)));
        format!("In all: {}\n", summary(total))
    }

    /// Probes do not count, so a line that was reached has a count of 1.
    pub fn lcov(&self) -> String {
        let mut text = String::new();
        for (file, classes) in self.files() {
            let _ = writeln!(text, "TN:\nSF:{file}");
            // Viewers want one function for each name, so overloads are told apart by their line.
            let mut functions: BTreeMap<(u32, String), bool> = BTreeMap::new();
            for (class, method) in methods_of(&classes) {
                if let Some(&line) = method.blocks.iter().flatten().min() {
                    let name = format!("{}:{line}", name_of(class, method));
                    *functions.entry((line, name)).or_default() |= self.is_reached(method);
                }
            }
            for ((line, name), &is_reached) in &functions {
                let _ = writeln!(text, "FN:{line},{name}\nFNDA:{},{name}", u8::from(is_reached));
            }
            let (hit, found) = reached(functions.into_values());
            let _ = writeln!(text, "FNF:{found}\nFNH:{hit}");
            let lines = self.lines(methods_of(&classes).map(|(_, method)| method));
            for (line, &is_reached) in &lines {
                let _ = writeln!(text, "DA:{line},{}", u8::from(is_reached));
            }
            let (hit, found) = reached(lines.into_values());
            let _ = writeln!(text, "LF:{found}\nLH:{hit}\nend_of_record");
        }
        text
    }
}

fn methods_of<'a>(
    classes: &[&'a SourceClass],
) -> impl Iterator<Item = (&'a SourceClass, &'a SourceMethod)> {
    classes.iter().flat_map(|&class| class.methods.iter().map(move |method| (class, method)))
}

fn name_of(class: &SourceClass, method: &SourceMethod) -> String {
    format!("{}.{}", class.name.rsplit('.').next().unwrap_or_default(), method.name)
}

fn add(sum: &mut [usize; 4], counts: [usize; 4]) {
    sum.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
}

fn summary([methods, all_methods, lines, all_lines]: [usize; 4]) -> String {
    format!("{methods} of {all_methods} methods and {lines} of {all_lines} lines reached")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(show: fn(&Coverage) -> String) -> String {
        let method = |name: &str, first_probe, blocks: &[&[u32]]| SourceMethod {
            name: name.into(),
            first_probe,
            blocks: blocks.iter().map(|it| it.to_vec()).collect(),
        };
        let methods = vec![
            method("lower", 0, &[&[3, 4], &[4, 5, 6, 8], &[]]),
            method("skip", 3, &[&[11]]),
            method("name", 4, &[&[13]]),
        ];
        let classes = [SourceClass { name: "a.Pass".into(), file: "a/Pass.kt".into(), methods }];
        show(&Coverage { classes: &classes, hit: &[0, 4].into_iter().collect() })
    }

    #[test]
    fn the_listing_names_what_was_not_reached() {
        let expected = "a/Pass.kt: 2 of 3 methods and 3 of 7 lines reached
  partly    Pass.lower at line 3; lines not reached: 5-6, 8
  unreached Pass.skip at line 11
  reached   Pass.name at line 13
In all: 2 of 3 methods and 3 of 7 lines reached\n";
        assert_eq!(shown(|it| it.by_method()), expected);
        assert!(shown(|it| it.by_package()).contains("2/3             3/7  a\n"));
    }

    #[test]
    fn lcov_has_each_function_and_line_with_their_totals() {
        let lcov = shown(|it| it.lcov());
        let parts =
            ["SF:a/Pass.kt\n", "FNDA:0,Pass.skip:11\n", "FNF:3\nFNH:2\n", "DA:4,1\nDA:5,0\n"];
        assert!(parts.iter().all(|part| lcov.contains(part)), "{lcov}");
        assert!(lcov.ends_with("LF:7\nLH:3\nend_of_record\n"));
    }
}
