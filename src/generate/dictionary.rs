//! The embedded dictionaries, which are in libFuzzer's syntax.

use std::collections::BTreeMap;
use std::sync::LazyLock;

const FILES: [&str; 2] = [
    include_str!("../../dictionaries/literals.dict"),
    include_str!("../../dictionaries/tokens.dict"),
];

/// Values under the part of their entry's name before the first `_`.
static GROUPS: LazyLock<BTreeMap<&str, Vec<String>>> = LazyLock::new(|| {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (group, value) in FILES.iter().flat_map(|file| entry_lines(file)).filter_map(entry) {
        groups.entry(group).or_default().push(value);
    }
    groups
});

/// The boundary literals of a class of the package `kotlin`.
pub fn literals(class: &str) -> &'static [String] {
    GROUPS.get(class).map_or(&[], Vec::as_slice)
}

pub fn names() -> &'static [String] {
    literals("name")
}

fn entry_lines(file: &str) -> impl Iterator<Item = &str> {
    file.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn entry(line: &str) -> Option<(&str, String)> {
    let (name, quoted) = line.split_once('=')?;
    let mut rest = quoted.strip_prefix('"')?.strip_suffix('"')?;
    let mut bytes = vec![];
    while let Some((before, escape)) = rest.split_once('\\') {
        bytes.extend(before.bytes());
        let (byte, length) = match *escape.as_bytes().first()? {
            b'x' => (u8::from_str_radix(escape.get(1..3)?, 16).ok()?, 3),
            byte @ (b'\\' | b'"') => (byte, 1),
            _ => return None,
        };
        bytes.push(byte);
        rest = &escape[length..];
    }
    bytes.extend(rest.bytes());
    Some((name.split_once('_')?.0, String::from_utf8(bytes).ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_an_entry() {
        for line in FILES.iter().flat_map(|file| entry_lines(file)) {
            assert!(entry(line).is_some(), "{line}");
        }
    }

    #[test]
    fn escapes_are_those_of_libfuzzer() {
        assert_eq!(entry(r#"String_a="\"\\n\x41\"""#), Some(("String", r#""\nA""#.into())));
        assert_eq!(entry(r#"String_a="\n""#), None);
    }
}
