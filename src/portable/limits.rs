//! What a platform cannot do, as opposed to what its compiler gets wrong.

const CLASS_FILE_LIMIT: &str = "the program exceeds a limit of the class-file format";

const CLASS_FILE_PHRASES: [&str; 9] = [
    "MethodTooLargeException",
    "ClassTooLargeException",
    "Method too large",
    "Method code too large",
    "Class too large",
    "UTF8 string too large",
    "Too many arguments in method signature",
    "too many dimensions",
    "more than 255 dimensions",
];

/// A stack that overflows on shallower code than this is a runaway recursion in the compiler.
const DEEP_NESTING: usize = 100;

fn class_file_limit(text: &str) -> Option<&'static str> {
    CLASS_FILE_PHRASES.iter().any(|phrase| text.contains(phrase)).then_some(CLASS_FILE_LIMIT)
}

/// The limit behind an exception of the compiler. `depth` gives that of the program's syntax tree.
pub fn compiler_limit(
    class: &str,
    message: &str,
    depth: impl FnOnce() -> usize,
) -> Option<&'static str> {
    if class.ends_with("StackOverflowError") {
        return (depth() > DEEP_NESTING).then_some("the program nests too deeply for the compiler");
    }
    if class.ends_with("IOException") || class.ends_with("FileSystemException") {
        return Some(match message.contains("File name too long") {
            true => "a class name is too long",
            false => "the compiler could not use a file or start a tool on this machine",
        });
    }
    // Later lines may quote the program.
    class_file_limit(class).or_else(|| class_file_limit(message.lines().next()?))
}

/// The limit behind the failure of a run.
pub fn run_time_limit(detail: &str) -> Option<&'static str> {
    let lacks_reflection = detail.contains("KotlinReflectionNotSupportedError");
    class_file_limit(detail).or(lacks_reflection.then_some("the program needs kotlin-reflect"))
}

/// How a configuration that rejects a program relates to one that accepts it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Peer {
    SamePlatform,
    OtherPlatform,
    /// The one that rejects is an older release.
    NewerRelease,
}

/// All platforms share one frontend, so its errors differ by their libraries and their own checkers.
/// These are the errors that depend on neither.
const PLATFORM_FREE_ERRORS: [&str; 9] = [
    "SYNTAX",
    "INLINE_CALL_CYCLE",
    "RECURSION_IN_INLINE",
    "UNINITIALIZED_VARIABLE",
    "RETURN_NOT_ALLOWED",
    "NON_LOCAL_RETURN_NOT_ALLOWED",
    "NON_LOCAL_RETURN_IN_DISABLED_INLINE",
    "BREAK_OR_CONTINUE_JUMPS_ACROSS_FUNCTION_BOUNDARY",
    "NO_RETURN_IN_FUNCTION_WITH_BLOCK_BODY",
];

/// Whether an error with this name may be given by one configuration and not by its peer.
pub fn explains_rejection(diagnostic: &str, peer: Peer) -> bool {
    match peer {
        Peer::SamePlatform => false,
        Peer::OtherPlatform => !PLATFORM_FREE_ERRORS.contains(&diagnostic),
        Peer::NewerRelease => {
            ["", "SYNTAX", "UNSUPPORTED", "UNSUPPORTED_FEATURE", "UNRESOLVED_REFERENCE"]
                .contains(&diagnostic)
        }
    }
}

/// Parts of the names of errors about what is installed or switched on, and of those that the
/// checkers of one platform give.
const SET_UP_ERRORS: [&str; 18] = [
    "JAVAC",
    "UNSUPPORTED",
    "NOT_SUPPORTED",
    "API_NOT_AVAILABLE",
    "OPT_IN",
    "DEPRECATION",
    "EXPERIMENTAL",
    "MULTIPLATFORM",
    "MISSING_DEPENDENCY",
    "UNRESOLVED_IMPORT",
    "OPTIONAL_DECLARATION",
    "JVM",
    "JS_",
    "NATIVE",
    "WASM",
    "KLIB",
    "EXPORT",
    "ACCIDENTAL_OVERRIDE",
];

/// Whether valid code can get this error from a sound compiler, on some platform or with some flags.
/// An error without a name is not the Kotlin frontend's.
pub fn is_set_up_error(diagnostic: &str) -> bool {
    diagnostic.is_empty() || SET_UP_ERRORS.iter().any(|part| diagnostic.contains(part))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stack_overflow_is_a_limit_only_on_deep_code() {
        assert!(compiler_limit("java.lang.StackOverflowError", "", || 900).is_some());
        assert!(compiler_limit("java.lang.StackOverflowError", "", || 20).is_none());
    }

    #[test]
    fn a_quoted_program_cannot_pass_for_a_limit() {
        let message = "Exception while generating code for:\nval a = \"Method too large\"";
        assert!(compiler_limit("java.lang.RuntimeException", message, || 1).is_none());
        assert!(compiler_limit("asm.MethodTooLargeException", "", || 1).is_some());
    }

    #[test]
    fn only_other_platforms_have_other_libraries() {
        assert!(explains_rejection("FINAL_SUPERTYPE", Peer::OtherPlatform));
        assert!(explains_rejection("CONFLICTING_JVM_DECLARATIONS", Peer::OtherPlatform));
        assert!(!explains_rejection("INLINE_CALL_CYCLE", Peer::OtherPlatform));
        assert!(!explains_rejection("UNRESOLVED_REFERENCE", Peer::SamePlatform));
    }
}
