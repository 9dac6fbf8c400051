//! The part of a symptom that a tracker needs. `symptom.txt` has it all.

const MESSAGE_LINES: usize = 14;
const LINE_CHARS: usize = 400;
/// Of the root cause, and of each exception that wraps it.
const ROOT_FRAMES: usize = 16;
const WRAPPER_FRAMES: usize = 2;
/// The harness, and the calls by which it enters a compiler or a program.
const OUR_FRAMES: [&str; 6] = [
    "tce.",
    "tcedriver",
    "tcesupport",
    "harness/",
    "jdk.internal.reflect.",
    "java.lang.reflect.Method.",
];
/// The JVM's verifier ends its message with these, of which the first is a hex dump.
const DUMPS: [&str; 3] = ["Bytecode:", "Exception Handler Table:", "Stackmap Table:"];

/// Each exception with the start of its message and of its stack.
pub fn excerpt(detail: &str) -> String {
    let mut kept: Vec<String> = Vec::new();
    let (mut lines, mut frames, mut most_frames, mut is_in_dump) = (0, 0, ROOT_FRAMES, false);
    for line in detail.lines() {
        let frame = line.trim_start().strip_prefix("at ");
        if ["Wrapped in: ", "Caused by: ", "On "].iter().any(|start| line.starts_with(start)) {
            (lines, frames, is_in_dump) = (0, 0, false);
            most_frames = if line.starts_with("Wrapped") { WRAPPER_FRAMES } else { ROOT_FRAMES };
        }
        is_in_dump |= DUMPS.contains(&line.trim());
        let (count, most) = match frame {
            Some(frame) if is_ours(frame) => continue,
            Some(_) => (&mut frames, most_frames),
            None if is_in_dump || line.trim().is_empty() => continue,
            None if most_frames == WRAPPER_FRAMES => (&mut lines, 1),
            None => (&mut lines, MESSAGE_LINES),
        };
        *count += 1;
        if *count <= most {
            let cut = if line.chars().count() > LINE_CHARS { " ..." } else { "" };
            kept.push(line.chars().take(LINE_CHARS).chain(cut.chars()).collect());
        } else if *count == most + 1 {
            kept.push("\t...".into());
        }
    }
    kept.join("\n")
}

fn is_ours(frame: &str) -> bool {
    OUR_FRAMES.iter().any(|ours| frame.starts_with(ours) || frame.contains(&format!("/{ours}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dumps_and_our_frames_go_and_every_cause_stays() {
        let frames = "\tat org.jetbrains.A.b(A.kt:1)\n".repeat(90);
        let detail = format!(
            "Bad type\n  Reason:\n    Type A\n  Bytecode:\n    0000000: 2ab4 0010\n\
             Caused by: java.lang.Root: why\n\tat tce.host.Main.main(Main.java:1)\n{frames}\
             Wrapped in: Outer: one\ntwo\n{frames}"
        );
        let text = excerpt(&detail);
        for part in ["Type A", "java.lang.Root: why", "Wrapped in: Outer: one"] {
            assert!(text.contains(part), "{text}");
        }
        for part in ["2ab4", "tce.host", "two"] {
            assert!(!text.contains(part), "{text}");
        }
        assert_eq!(text.matches("A.b").count(), ROOT_FRAMES + WRAPPER_FRAMES);
    }
}
