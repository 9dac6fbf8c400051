//! The compiler flags that a program may name. The compiler is not confined and a program may come
//! from anyone, so no flag may reach outside the compiler's scratch directory or make it run code.

/// The flags that are allowed besides those that start with `-X`.
const STABLE: [&str; 13] = [
    "-P",
    "-Wextra",
    "-api-version",
    "-enable-assertions",
    "-g",
    "-java-parameters",
    "-jvm-default",
    "-jvm-target",
    "-language-version",
    "-opt",
    "-opt-in",
    "-progressive",
    "-target",
];
/// Parts of the names of flags that load code, start tools or choose what is compiled.
const FORBIDDEN: [&str; 12] = [
    "-plugin",
    "Xplugin",
    "-script",
    "Xscript",
    "Xrepl",
    "javac",
    "Xprofile",
    "Xoverride-",
    "llvm-variant",
    "Xbuild-file",
    "Xinclude",
    "Xfragment",
];

/// Each flag, with its value if that is a word of its own.
pub fn parse(text: &str) -> Result<Vec<Vec<String>>, String> {
    let mut flags: Vec<Vec<String>> = Vec::new();
    for word in text.split_whitespace() {
        let name = word.split('=').next().unwrap_or_default();
        if ["-classpath", "-cp", "-libraries", "-library", "-l", "-Xplugin"].contains(&name) {
            return Err(format!("in place of `{name}`, use TCE_LIBRARY or TCE_PLUGIN"));
        }
        let is_inert = word.chars().all(|c| c.is_alphanumeric() || "._-+=:,".contains(c));
        if !is_inert || word.contains("..") {
            return Err(format!("`{word}` is not a flag or a plain value"));
        }
        let is_allowed = STABLE.contains(&name)
            || name.starts_with("-X") && !FORBIDDEN.iter().any(|part| name.contains(part));
        match flags.last_mut() {
            _ if is_allowed => flags.push(vec![word.into()]),
            Some(flag) if !word.starts_with('-') && takes_a_value(flag) => flag.push(word.into()),
            _ => {
                return Err(format!(
                    "a program cannot name the flag `{word}`; a backend in tce.toml can"
                ));
            }
        }
    }
    match flags.iter().find(|flag| takes_a_value(flag)) {
        Some(flag) => Err(format!("the flag `{}` needs a value", flag[0])),
        None => Ok(flags),
    }
}

fn takes_a_value(flag: &[String]) -> bool {
    let with_values = [
        "-P",
        "-api-version",
        "-jvm-default",
        "-jvm-target",
        "-language-version",
        "-opt-in",
        "-target",
    ];
    matches!(flag, [name] if with_values.contains(&name.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_stays_with_its_flag() {
        let flags = parse("-Xlambdas=class -jvm-target 17 -XXLanguage:+A").unwrap();
        assert_eq!(flags, [&["-Xlambdas=class"][..], &["-jvm-target", "17"], &["-XXLanguage:+A"]]);
    }

    #[test]
    fn no_flag_reaches_files_or_runs_code() {
        for text in [
            "-d out",
            "-script",
            "@arguments",
            "-Xno-inline Other.kt",
            "-Xdump-directory=/tmp",
            "-Xdump-directory=..",
            "-Xcompiler-plugin=a.jar",
            "-Xoverride-konan-properties=linker=rm",
            "-classpath a.jar",
            "-jvm-target",
        ] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
