package tce.reflection;

/** A value with the Kotlin code that gives it, so that any failure comes with its reproducer. */
final class Term<T> {
    final T value;
    /** The statements that must come before the code, a line each. */
    final String prelude;
    final String code;

    Term(T value, String code) {
        this(value, "", code);
    }

    private Term(T value, String prelude, String code) {
        this.value = value;
        this.prelude = prelude;
        this.code = code;
    }

    /** What follows from this term by the code in {@code suffix}. */
    <R> Term<R> then(R result, String suffix) {
        return new Term<>(result, prelude, code + suffix);
    }

    Term<T> named(String name) {
        return new Term<>(value, prelude + "val " + name + " = " + code + "\n", name);
    }

    /** The same value as an instance of a subtype, which Kotlin writes as {@code written}. */
    <R> Term<R> as(R narrowed, String written) {
        return new Term<>(narrowed, prelude, "(" + code + " as " + written + ")");
    }

    static Term<Class<?>> ofClass(Class<?> type) {
        return new Term<>(type, "Class.forName(" + literal(type.getName()) + ")");
    }

    static String literal(String text) {
        return '"' + text.replaceAll("[\\\\\"$]", "\\\\$0").replace("\n", "\\n").replace("\r", "\\r") + '"';
    }
}
