package tce.plugin;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** Writes one JSON object. */
final class Json {
    private final StringBuilder text = new StringBuilder("{");

    private Json() {}

    static Json object() {
        return new Json();
    }

    /** Adds a field whose value is JSON already; null is JSON's null. */
    Json put(String name, Object json) {
        text.append(text.length() > 1 ? ",\"" : "\"").append(name).append("\":").append(json);
        return this;
    }

    Json text(String name, String value) {
        return put(name, quote(value));
    }

    /** Adds a field that is left out when false. */
    Json flag(String name, boolean value) {
        return value ? put(name, true) : this;
    }

    String end() {
        return text + "}";
    }

    static String array(Collection<String> items) {
        return "[" + String.join(",", items) + "]";
    }

    static <T> String array(List<T> items, Function<T, String> write) {
        StringBuilder text = new StringBuilder("[");
        for (T item : items) {
            text.append(text.length() > 1 ? "," : "").append(write.apply(item));
        }
        return text.append(']').toString();
    }

    static String quote(String value) {
        if (value == null) {
            return "null";
        }
        StringBuilder text = new StringBuilder(value.length() + 2).append('"');
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            if (c < ' ' || c == '"' || c == '\\') {
                text.append(String.format("\\u%04x", (int) c));
            } else {
                text.append(c);
            }
        }
        return text.append('"').toString();
    }

    /** The range of an element's source; null if it has none. */
    static String span(Fir element) {
        Fir source = element.get("getSource");
        int start = source.number("getStartOffset");
        return start < 0 ? null : "{\"start\":" + start + ",\"end\":" + source.number("getEndOffset") + "}";
    }
}
