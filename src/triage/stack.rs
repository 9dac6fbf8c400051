//! The signature of a compiler crash.

use super::signature::simple_name;
use crate::compiler::Crash;

const COMPILER: &str = "org.jetbrains.kotlin.";
const FRAMES: usize = 3;

pub fn crash_signature(crash: &Crash) -> String {
    let Some(root) = crash.causes.last() else { return "crash".into() };
    let frames = root.frames.iter().filter_map(|frame| frame.strip_prefix(COMPILER));
    let top: Vec<String> = frames
        .filter_map(|frame| frame.split('(').next()?.rsplit_once('.'))
        .map(|(class, method)| format!("{}.{method}", simple_name(class)))
        .take(FRAMES)
        .collect();
    let phase = if crash.after_frontend { "backend" } else { "frontend" };
    format!("{phase} crash: {} at {}", simple_name(&root.class), top.join(" < "))
}
