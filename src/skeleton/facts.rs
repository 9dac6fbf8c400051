//! What the type plugin says of one file.

/// The plugin's report on one Kotlin file, as the harness delivers it.
#[derive(Debug, Clone)]
pub struct FileFacts {
    /// Index into `Program::files`.
    pub file: usize,
    /// The JSON that the plugin wrote. Its offsets are UTF-16 units into the text that was compiled.
    pub json: String,
    /// The text that was compiled is the file's text with these insertions, each a UTF-16 offset
    /// into the file's text and a length, in order. Anything blanked keeps its length.
    pub insertions: Vec<(usize, usize)>,
    /// The package that a batch put the program's own packages under; empty if none.
    pub package_prefix: String,
}
