//! The identifiers of Kotlin text. The syntax tree has gaps, and costs more than a whole mutation.

use crate::syntax::Span;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Code,
    Line,
    Raw,
}

/// Every identifier and keyword outside comments and literal text, without its backticks.
pub fn identifiers(text: &str) -> Vec<Span> {
    let is_part = |c: char| c.is_alphanumeric() || c == '_';
    let is_start = |c: char| is_part(c) && !c.is_numeric();
    let word = |rest: &str| rest.find(|c| !is_part(c)).unwrap_or(rest.len());
    let mut found = vec![];
    // A brace pushes `Code` and its match pops it, which also ends a template entry.
    let mut modes = vec![];
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let after = &rest[first.len_utf8()..];
        let mode = modes.last().copied().unwrap_or(Mode::Code);
        let (length, entered, is_left) = match (mode, first) {
            (Mode::Code, '/') if after.starts_with('/') => {
                (rest.find('\n').unwrap_or(rest.len()), None, false)
            }
            (Mode::Code, '/') if after.starts_with('*') => (comment_length(rest), None, false),
            (Mode::Code, '"') if after.starts_with("\"\"") => (3, Some(Mode::Raw), false),
            (Mode::Code, '"') => (1, Some(Mode::Line), false),
            (Mode::Code, '{') => (1, Some(Mode::Code), false),
            (Mode::Code, '}') | (Mode::Line, '"') => (1, None, true),
            (Mode::Code, '\'') => (character_length(rest), None, false),
            (Mode::Code, '`') => {
                let length = after.find('`').unwrap_or(after.len());
                found.push(Span::new(at + 1, at + 1 + length));
                (rest.len().min(length + 2), None, false)
            }
            (Mode::Code, _) if is_part(first) => {
                found.extend(is_start(first).then(|| Span::new(at, at + word(rest))));
                (word(rest), None, false)
            }
            (Mode::Line | Mode::Raw, '$') if after.starts_with('{') => (2, Some(Mode::Code), false),
            (Mode::Line | Mode::Raw, '$') if after.starts_with(is_start) => {
                found.push(Span::new(at + 1, at + 1 + word(after)));
                (1 + word(after), None, false)
            }
            (Mode::Line, '\\') => (1 + after.chars().next().map_or(0, char::len_utf8), None, false),
            (Mode::Raw, '"') if after.starts_with("\"\"") => {
                (rest.len() - rest.trim_start_matches('"').len(), None, true)
            }
            _ => (first.len_utf8(), None, false),
        };
        if is_left {
            modes.pop();
        }
        modes.extend(entered);
        at += length;
    }
    found
}

/// Block comments nest.
fn comment_length(text: &str) -> usize {
    let (bytes, mut depth, mut at) = (text.as_bytes(), 0, 0);
    while at < bytes.len() {
        match bytes.get(at..at + 2) {
            Some(b"/*") => (depth, at) = (depth + 1, at + 2),
            Some(b"*/") if depth == 1 => return at + 2,
            Some(b"*/") => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    bytes.len()
}

fn character_length(text: &str) -> usize {
    let skipped = if text.starts_with("'\\") { 3 } else { 1 };
    text.get(skipped..).and_then(|rest| rest.find('\'')).map_or(1, |end| skipped + end + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_has_identifiers() {
        let text =
            r#"a /* x /* x */ x */ "x\"$b ${c("x") { d }} x" '\'' 1L `e é` """x"$f"""" g // x"#;
        let found: Vec<_> = identifiers(text).iter().map(|span| &text[span.range()]).collect();
        assert_eq!(found, ["a", "b", "c", "d", "e é", "f", "g"]);
    }

    #[test]
    fn any_prefix_can_be_read() {
        let text = "`é` '\\é' \"\\é${é}\" /* é */";
        for (end, _) in text.char_indices() {
            assert!(identifiers(&text[..end]).iter().all(|span| text.get(span.range()).is_some()));
        }
    }
}
