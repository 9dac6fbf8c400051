//! Hiding a bug among unrelated programs.

use rand::Rng;
use rand::seq::SliceRandom;
use regex::Regex;
use tce::internals::mutate::Random;
use tce::internals::syntax::Program;

/// A program with a suffix on each top-level name, in parts that can be shuffled.
struct Renamed {
    header: Vec<String>,
    code: String,
}

fn rename(program: &Program, suffix: &str) -> Renamed {
    let declaration = r"(?m)^(?:[@\w][\w.]* )*?(?:fun interface|fun|class|interface|object|val|var|typealias) (?:<[^(]*?> )?(?:[\w<>?*, ]+\.)?(\w+)";
    let declaration = Regex::new(declaration).unwrap();
    let own =
        declaration.captures_iter(program.text()).filter(|found| !found[0].contains("operator"));
    let names: Vec<String> = own.map(|found| found[1].to_owned()).collect();
    let uses = Regex::new(&format!(r"\b({})\b", names.join("|"))).unwrap();
    let text = uses.replace_all(program.text(), format!("${{1}}{suffix}"));
    let is_header = |line: &&str| line.starts_with("import ") || line.starts_with("//");
    let (header, code): (Vec<&str>, Vec<&str>) = text.lines().partition(is_header);
    Renamed { header: header.into_iter().map(String::from).collect(), code: code.join("\n") }
}

/// The program as burying would rename it, to see whether it survives that.
pub fn alone(noise: &Program) -> Option<Program> {
    let Renamed { header, code } = rename(noise, "N0");
    let is_plain = noise.files().len() == 1
        && *noise.flags() == Default::default()
        && !code.contains("package ");
    Program::parse(format!("{}\n{code}\nfun box() = boxN0()", header.join("\n")))
        .ok()
        .filter(|_| is_plain)
}

/// `bug` under new names, among ten times its size of programs that all run from one `box()`.
pub fn bury(bug: &Program, noise: &[Program], random: &mut Random) -> Program {
    let mut noise: Vec<&Program> = noise.iter().collect();
    noise.shuffle(random);
    let suffix = format!("Q{}", random.random_range(0..1000));
    let mut parts = vec![rename(bug, &suffix)];
    let mut statements = Vec::new();
    let mut size = 0;
    for (index, program) in noise.into_iter().enumerate() {
        if size >= 10 * bug.text().len() {
            break;
        }
        size += program.text().len();
        parts.push(rename(program, &format!("N{index}")));
        statements.push(match random.random_range(0..2) {
            0 => format!("if (boxN{index}() != \"OK\") return \"part {index} failed\""),
            _ => {
                format!("val r{index} = boxN{index}()\n    if (r{index} != \"OK\") return r{index}")
            }
        });
    }
    let has_box = bug.text().contains("fun box(");
    let returns_string =
        Regex::new(r"fun box\(\)(: String| = \w+\(\))").unwrap().is_match(bug.text());
    let call = if returns_string {
        format!("val result = box{suffix}()")
    } else {
        format!("box{suffix}()")
    };
    if has_box {
        statements.insert(random.random_range(0..=statements.len()), call);
    }
    statements.push(if returns_string { "return result" } else { "return \"OK\"" }.into());
    parts.shuffle(random);
    let mut header: Vec<&str> =
        parts.iter().flat_map(|part| &part.header).map(String::as_str).collect();
    header.sort_unstable();
    header.dedup();
    let code: Vec<&str> = parts.iter().map(|part| part.code.as_str()).collect();
    let body = statements.join("\n    ");
    let text = format!(
        "{}\n{}\nfun box(): String {{\n    {body}\n}}\n",
        header.join("\n"),
        code.join("\n\n")
    );
    Program::parse(text).unwrap()
}
