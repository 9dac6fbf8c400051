//! Which programs must never be run, because a mutant could pass any argument to what they call.

use super::Skeleton;
use crate::syntax::{Language, Program};
use crate::types::Modifier;
use regex::Regex;
use std::sync::LazyLock;

/// What the Kotlin library has that leaves the process, or calls what a string names.
static UNSAFE_IN_KOTLIN: LazyLock<Regex> = LazyLock::new(|| {
    let names = r"(?x) ^kotlin\.(
        io\. | system\.exitProcess | concurrent\.(thread|timer|fixedRateTimer|schedule)
      | js\.(js|eval|JsModule|JsFun|dynamic)$ | JsFun | wasm\. | browser\. | dom\.
      | native\.(SymbolName|CName|internal\.|runtime\.Debugging|terminateWith)
    )";
    Regex::new(names).expect("valid pattern")
});

/// What kotlinx.coroutines has that runs code on other threads.
static THREADS_IN_COROUTINES: LazyLock<Regex> = LazyLock::new(|| {
    let names = r"^kotlinx\.coroutines\.(Dispatchers\.(Default|IO|Main)|IO|GlobalScope|new\w*Thread\w*Context)\b";
    Regex::new(names).expect("valid pattern")
});

static HARMLESS_OUTPUT: [&str; 5] = [
    "kotlin.io.print",
    "kotlin.io.println",
    "kotlin.io.use",
    "kotlin.io.Serializable",
    "kotlin.io.encoding",
];

/// The platforms' own packages. Nothing in them is safe unless `SAFE_ON_PLATFORM` has it.
const PLATFORM_PACKAGES: [&str; 11] = [
    "java",
    "javax",
    "jdk",
    "sun",
    "com.sun",
    "android",
    "platform",
    "kotlinx.cinterop",
    "kotlinx.browser",
    "org.w3c",
    "org.xml",
];

static SAFE_ON_PLATFORM: LazyLock<Regex> = LazyLock::new(|| {
    let names = r"(?x) ^java\.(
        (math | text | time | nio\.charset | lang\.(annotation|ref|reflect))(\.|$)
      | util(\.(function|stream|regex|concurrent\.(atomic|locks))(\.|$) | \.[A-Z] | $)
      | util\.concurrent\.(Callable|Concurrent\w+|CopyOnWrite\w+|TimeUnit|\w+Exception)\b
      | io\.(Serializable|Closeable|Flushable|\w+Exception|String(Reader|Writer)|Object\w+Stream
            |ByteArray\w+Stream)\b
      | io\.(PrintStream|PrintWriter|InputStream|OutputStream|Reader|Writer)(\.[a-z]\w*)?$
      | lang\.System(\.(out|err|arraycopy|identityHashCode|currentTimeMillis|nanoTime|lineSeparator|gc))?$
      | lang\.Thread(\.(currentThread|stackTrace|getStackTrace|name|getName|holdsLock))?$
      | lang\.(Object|String\w*|AbstractStringBuilder|CharSequence|Character|Boolean|Byte|Short|Integer|Long
              |Float|Double|Number|Void|Math|StrictMath|Enum|Record|Class|Package|Comparable|Iterable
              |Runnable|Cloneable|AutoCloseable|Appendable|Throwable|\w*Exception|\w*Error
              |StackTraceElement|ThreadLocal|Deprecated|Override|FunctionalInterface|SuppressWarnings
              |SafeVarargs)\b
    )";
    Regex::new(names).expect("valid pattern")
});

/// Exceptions to `SAFE_ON_PLATFORM`: these open files, start threads or find a class by its name.
static UNSAFE_ON_PLATFORM: LazyLock<Regex> = LazyLock::new(|| {
    let names = r"(?x) ^java\.(
        lang\.Class\.(forName|getResource|(getC|c)lassLoader) | lang\.Object\.wait
      | util\.(Formatter|Scanner|Timer|ServiceLoader|ResourceBundle|concurrent\.TimeUnit\.sleep)
    )";
    Regex::new(names).expect("valid pattern")
});

/// Java files are not typed, so they are judged by their words.
static JAVA_WORD: LazyLock<Regex> = LazyLock::new(|| {
    let words = r"(?x)
        \b(?<qualified>(?:javax?|jdk|sun|com\.sun|kotlin)(?:\s*\.\s*\w+)+)
      | \b(?<implicit>(?:System|Thread)\s*\.\s*\w+ | Runtime\b | Process\w* | ClassLoader)
      | \b(?<always>native\s+[\w<]|new\s+Thread|extends\s+Thread|forName|getClassLoader|Formatter|Timer
                   |Print(?:Stream|Writer)\s*\()";
    Regex::new(words).expect("valid pattern")
});

/// All that a program may name where no kernel confines it. None of it reflects or does I/O.
static SELF_CONTAINED: LazyLock<Regex> = LazyLock::new(|| {
    let names = r"(?x) ^(
        kotlin\.( [a-z]\w*$ | [A-Z]
          | (annotation | collections | comparisons | contracts | coroutines | enums | experimental
            | math | properties | random | ranges | sequences | test | text | time)\.
          | io\.print(ln)?$ | jvm\.(Jvm[A-Z]\w* | Volatile | Synchronized | Throws)(\.|$)
          | reflect\.K\w+(\.(name|simpleName|qualifiedName|isInstance|get|set|invoke|getValue|setValue))?$)
      | java\.lang\.(String(Builder)? | AbstractStringBuilder | Appendable | \w*Exception | \w*Error)(\.|$)
      | java\.util\.(ArrayList | (Linked)?Hash(Map|Set) | Abstract(Collection|List|Map|Set) | Comparator
                    | \w+Exception)(\.|$)
      | (helpers | tcetracer)\.
    )";
    Regex::new(names).expect("valid pattern")
});

/// The first thing in the program that the allow-list cannot vouch for.
pub fn unvouched_use(program: &Program, skeleton: &Skeleton) -> Option<String> {
    let java = program.files().iter().find(|file| file.language == Language::Java);
    let unlisted = || skeleton.library_names().find(|name| !is_self_contained(name));
    java.map(|file| file.name.to_string())
        .or_else(|| unlisted().map(ToString::to_string))
        .or_else(|| external_declaration(skeleton))
}

fn is_self_contained(name: &str) -> bool {
    SELF_CONTAINED.is_match(name) && is_safe(name)
}

/// Whether running the program could reach files, processes or the network.
pub fn touches_outside_world(program: &Program, skeleton: &Skeleton) -> bool {
    outside_world_use(program, skeleton).is_some()
}

/// The first name through which the program could reach files, processes or the network.
pub fn outside_world_use(program: &Program, skeleton: &Skeleton) -> Option<String> {
    let used = skeleton.library_names().find(|name| !is_safe(name)).map(ToString::to_string);
    used.or_else(|| external_declaration(skeleton)).or_else(|| use_in_java(program))
}

fn external_declaration(skeleton: &Skeleton) -> Option<String> {
    let declarations = &skeleton.declarations;
    let classes = declarations.classes.iter().map(|class| (&class.id.0, &class.modifiers));
    let callables = declarations.callables.iter().map(|found| (&found.name, &found.modifiers));
    let (name, _) = classes.chain(callables).find(|(_, all)| all.contains(&Modifier::External))?;
    Some(format!("external {name}"))
}

fn use_in_java(program: &Program) -> Option<String> {
    let files = program.files().iter().filter(|file| file.language == Language::Java);
    files.flat_map(|file| JAVA_WORD.captures_iter(program.slice(file.span))).find_map(|found| {
        let word: String = found[0].split_whitespace().collect();
        let is_harmless = match (found.name("qualified"), found.name("implicit")) {
            (Some(_), _) => is_safe(&word),
            (_, Some(_)) => is_safe(&format!("java.lang.{word}")),
            _ => false,
        };
        (!is_harmless).then(|| found[0].to_owned())
    })
}

fn is_safe(name: &str) -> bool {
    let is_within = |outer: &&str| {
        name.strip_prefix(*outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    if PLATFORM_PACKAGES.iter().any(is_within) {
        SAFE_ON_PLATFORM.is_match(name) && !UNSAFE_ON_PLATFORM.is_match(name)
    } else {
        HARMLESS_OUTPUT.iter().any(is_within)
            || !UNSAFE_IN_KOTLIN.is_match(name) && !THREADS_IN_COROUTINES.is_match(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_platforms_are_closed_but_for_what_is_listed() {
        let safe = "kotlin.io.println kotlin.Int.plus java.util.ArrayList.<init> java.lang.System.out \
                    java.io.PrintStream.println java.lang.Class.getName java.io.IOException.<init> \
                    java.lang.RuntimeException helpers.EmptyContinuation javascript.own \
                    kotlinx.coroutines.delay";
        let not_safe = "kotlin.io.readText kotlin.io.path.Path kotlin.system.exitProcess kotlin.js.js \
                        java.io.File java.io.PrintStream.<init> java.lang.System.exit java.net.URL \
                        java.lang.Runtime.exec java.lang.Thread.sleep java.lang.Class.forName \
                        java.lang.ProcessBuilder java.lang.ClassLoader java.util.zip.ZipFile \
                        java.util.logging.FileHandler java.nio.file.Files platform.posix.unlink \
                        kotlinx.coroutines.Dispatchers.Default";
        safe.split_whitespace().for_each(|name| assert!(is_safe(name), "{name}"));
        not_safe.split_whitespace().for_each(|name| assert!(!is_safe(name), "{name}"));
    }

    #[test]
    fn the_allow_list_has_no_reflection() {
        let listed = "kotlin.let kotlin.Int.plus kotlin.collections.listOf kotlin.io.println \
                      kotlin.reflect.KProperty.name java.util.ArrayList.<init> helpers.EmptyContinuation";
        let not_listed = "kotlin.jvm.java kotlin.jvm.javaClass java.lang.Class.getConstructor \
                          kotlin.reflect.KClass.constructors kotlin.reflect.KCallable.call \
                          kotlin.reflect.full.createInstance java.io.PrintWriter kotlin.JsFun \
                          kotlin.js.unsafeCast java.io.ObjectInputStream some.library.Name";
        listed.split_whitespace().for_each(|name| assert!(is_self_contained(name), "{name}"));
        not_listed.split_whitespace().for_each(|name| assert!(!is_self_contained(name), "{name}"));
    }

    #[test]
    fn java_files_are_judged_by_their_words() {
        let found = |java: &str| {
            let program = Program::parse(format!("// FILE: J.java\n{java}")).unwrap();
            outside_world_use(&program, &Skeleton::default())
        };
        assert_eq!(found("import java.util.*; class J { { System.out.println(); } }"), None);
        assert_eq!(found("class J extends RuntimeException {}"), None);
        assert_eq!(found("import java.io.*; class J {}").unwrap(), "java.io");
        assert_eq!(found("class J { { System.exit(1); } }").unwrap(), "System.exit");
    }
}
