//! The library declarations behind permitted differences.
//!
//! A pattern that ends in `*` matches every dotted name that starts so, one that starts with `.`
//! matches a last part, and any other matches a whole part: a class with its members, or a function.

pub type Patterns = &'static [&'static str];

pub const HASH_CODES: Patterns =
    &[".hashCode", ".contentHashCode", ".contentDeepHashCode", ".identityHashCode"];
pub const HASH_CONTAINERS: Patterns =
    &["HashMap", "HashSet", "hashMapOf", "hashSetOf", "toHashSet"];
pub const REGEX: Patterns = &["Regex", "toRegex", "RegexOption", "MatchResult", "MatchGroup"];
pub const REFLECTION: Patterns = &[
    "qualifiedName",
    "simpleName",
    "typeOf",
    "KType",
    "KTypeProjection",
    "KTypeParameter",
    "KClassifier",
    "findAssociatedObject",
];
pub const STALE_VIEWS: Patterns = &["subList", "asReversed"];
pub const CAPACITY: Patterns = &["capacity", "ensureCapacity", "trimToSize", "setLength"];
pub const CHANCE_AND_TIME: Patterns = &[
    "kotlin.random.*",
    "kotlin.time.*",
    "kotlin.uuid.*",
    "kotlin.system.*",
    "random",
    "randomOrNull",
    "shuffle",
    "shuffled",
    "readln",
    "readlnOrNull",
    "readLine",
];
pub const ASSERT: Patterns = &["kotlin.assert"];
pub const EXCEPTION_TEXT: Patterns =
    &[".message", "stackTraceToString", "printStackTrace", "stackTrace", "getStackTrace"];
pub const UNICODE_TABLES: Patterns =
    &["category", "CharCategory", "isDefined", "isTitleCase", "titlecase", "titlecaseChar"];
pub const HOST_MATHS: Patterns = &[
    "sin",
    "cos",
    "tan",
    "asin",
    "acos",
    "atan",
    "atan2",
    "sinh",
    "cosh",
    "tanh",
    "asinh",
    "acosh",
    "atanh",
    "hypot",
    "exp",
    "expm1",
    "log",
    "ln",
    "log10",
    "log2",
    "ln1p",
    "pow",
    "cbrt",
    "toRawBits",
    "withSign",
];
pub const JVM_REFLECTION: Patterns = &[
    "kotlin.jvm.java",
    "javaClass",
    "java.lang.reflect.*",
    "kotlin.reflect.jvm.*",
    "kotlin.reflect.full.*",
    "Class",
    "ObjectOutputStream",
    "Thread",
    "StackTraceElement",
    "java.lang.ref.*",
];

/// These agree on ASCII, which is all that generated code holds.
pub const CHARACTER_CLASSES: Patterns = &[
    "isLetter",
    "isLetterOrDigit",
    "isDigit",
    "isLowerCase",
    "isUpperCase",
    "isWhitespace",
    "uppercase",
    "uppercaseChar",
    "lowercase",
    "lowercaseChar",
    "toUpperCase",
    "toLowerCase",
    "digitToIntOrNull",
    "encodeToByteArray",
    "decodeToString",
];
/// The result is the same everywhere, but not the comparisons that lead to it.
pub const SORTING: Patterns = &[
    "sort",
    "sorted",
    "sortBy",
    "sortedBy",
    "sortWith",
    "sortedWith",
    "sortDescending",
    "sortedDescending",
    "sortByDescending",
    "sortedByDescending",
    "sortedArray",
    "sortedArrayWith",
];

/// These compare or hash values of any type.
pub const COMPARING: Patterns = &[
    ".equals",
    ".compareTo",
    "assertEquals",
    "assertNotEquals",
    ".contains",
    ".containsKey",
    ".indexOf",
    ".distinct",
    ".setOf",
    ".toSet",
    ".mapOf",
];
/// These take an index into an array or a string.
pub const INDEXING: Patterns = &[
    ".get",
    ".set",
    ".substring",
    ".subSequence",
    ".slice",
    ".sliceArray",
    ".copyOfRange",
    ".copyInto",
    ".fill",
    ".elementAt",
    ".component1",
    ".component2",
    ".component3",
    ".component4",
    ".component5",
];
/// These take a size, as the constructors of arrays do.
pub const ALLOCATING: Patterns = &[
    ".arrayOfNulls",
    ".copyOf",
    ".ArrayList.<init>",
    ".StringBuilder.<init>",
    "kotlin.collections.List",
    "kotlin.collections.MutableList",
];
/// These take any argument, or throw because the program asks them to.
pub const NEVER_REFUSING: Patterns = &[
    "kotlin.test.*",
    "kotlin.io.*",
    "kotlin.error",
    "kotlin.TODO",
    "kotlin.to",
    "kotlin.require",
    "kotlin.check",
    ".append",
    ".equals",
    ".plus",
    ".listOf",
    ".mutableListOf",
    ".arrayOf",
    ".toString",
];
/// These change a collection.
pub const CHANGING: Patterns = &[
    ".add",
    ".addAll",
    ".addFirst",
    ".addLast",
    ".put",
    ".putAll",
    ".getOrPut",
    ".set",
    ".plusAssign",
    ".minusAssign",
    ".remove",
    ".removeAt",
    ".removeAll",
    ".removeFirst",
    ".removeLast",
    ".retainAll",
    ".clear",
    ".sort",
    ".sortBy",
    ".sortWith",
];
/// These have an effect that other code can see.
pub const ACTING: Patterns =
    &[".print", ".println", ".append", ".add", ".put", ".set", ".plusAssign"];
/// The library calls the members of a program's class that extends one of these.
pub const CONTAINERS: Patterns = &["kotlin.collections.*", "java.util.*", "kotlin.CharSequence"];
/// These catch what their lambda throws.
pub const CATCHING: Patterns =
    &["runCatching", "mapCatching", "recoverCatching", "assertFails", "assertFailsWith"];
/// These hand what a coroutine throws to its completion.
pub const COROUTINES: Patterns =
    &["startCoroutine", "createCoroutine", "createCoroutineUnintercepted"];
pub const SCOPE_FUNCTIONS: Patterns =
    &["kotlin.let", "kotlin.run", "kotlin.also", "kotlin.apply", "kotlin.with"];

/// Deterministic, but generated code gains nothing by them that is worth a doubt.
const NOT_WORTH_GENERATING: Patterns = &["kotlin.reflect.KClass.*", "kotlin.io.*"];

const UNPORTABLE: [Patterns; 13] = [
    HASH_CODES,
    HASH_CONTAINERS,
    REGEX,
    REFLECTION,
    STALE_VIEWS,
    CAPACITY,
    CHANCE_AND_TIME,
    ASSERT,
    EXCEPTION_TEXT,
    UNICODE_TABLES,
    HOST_MATHS,
    NOT_WORTH_GENERATING,
    // The JVM puts a null after the elements if the given array has room for it.
    &[".toArray"],
];

pub fn matches(patterns: Patterns, name: &str) -> bool {
    patterns.iter().any(|pattern| match pattern.strip_suffix('*') {
        Some(prefix) => name.starts_with(prefix),
        None if pattern.starts_with('.') => name.ends_with(pattern),
        None => name == *pattern || name.split('.').any(|part| part == *pattern),
    })
}

/// Whether generated code must leave out the library declaration with this dotted name.
pub fn is_unportable(name: &str) -> bool {
    UNPORTABLE.iter().any(|patterns| matches(patterns, name))
}

/// Whether this library function turns its receiver or arguments into text, which is portable only
/// for types that [`renders_portably`](super::renders_portably) accepts.
pub fn renders_its_operands(name: &str) -> bool {
    const RENDERERS: Patterns = &[
        ".toString",
        "kotlin.String.plus",
        "kotlin.plus",
        "kotlin.io.print",
        "kotlin.io.println",
        ".append",
        ".appendLine",
        ".insert",
        ".joinTo",
        ".joinToString",
        ".contentToString",
        ".contentDeepToString",
    ];
    matches(RENDERERS, name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_match_by_whole_parts() {
        for name in
            ["kotlin.Any.hashCode", "kotlin.collections.HashMap.put", "kotlin.random.Random"]
        {
            assert!(is_unportable(name), "{name}");
        }
        assert!(is_unportable("kotlin.collections.ArrayDeque.toArray"));
        for name in ["kotlin.collections.LinkedHashMap.put", "kotlin.math.sqrt", "kotlin.Int.plus"]
        {
            assert!(!is_unportable(name), "{name}");
        }
    }
}
