package tce.shared;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** JSON as maps, lists, strings, integers, booleans and null. The JDK has no reader or writer for it. */
final class Json {
    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    /** Reads what serde writes: well-formed, and without white space. */
    static Object read(String text) {
        return new Json(text).value();
    }

    private Object value() {
        if (take('"')) {
            return string();
        } else if (take('[')) {
            List<Object> list = new ArrayList<>();
            for (; !take(']'); take(',')) {
                list.add(value());
            }
            return list;
        } else if (take('{')) {
            Map<Object, Object> map = new HashMap<>();
            for (; !take('}'); take(',')) {
                Object key = value();
                take(':');
                map.put(key, value());
            }
            return map;
        }
        int start = at;
        while (",]}".indexOf(text.charAt(at)) < 0) {
            at++;
        }
        String word = text.substring(start, at);
        if (word.equals("true") || word.equals("false")) {
            return Boolean.valueOf(word);
        }
        return word.equals("null") ? null : Integer.valueOf(word);
    }

    private String string() {
        StringBuilder string = new StringBuilder();
        while (!take('"')) {
            if (!take('\\')) {
                string.append(text.charAt(at++));
            } else if (take('u')) {
                string.append((char) Integer.parseInt(text, at, at + 4, 16));
                at += 4;
            } else {
                string.append("\"\\\b\f\n\r\t".charAt("\"\\bfnrt".indexOf(text.charAt(at++))));
            }
        }
        return string.toString();
    }

    private boolean take(char expected) {
        boolean isThere = text.charAt(at) == expected;
        at += isThere ? 1 : 0;
        return isThere;
    }

    static void write(Object value, StringBuilder out) {
        String separator = "";
        if (value instanceof Map) {
            out.append('{');
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                write(entry.getKey(), out.append(separator));
                write(entry.getValue(), out.append(':'));
                separator = ",";
            }
            out.append('}');
        } else if (value instanceof Collection) {
            out.append('[');
            for (Object item : (Collection<?>) value) {
                write(item, out.append(separator));
                separator = ",";
            }
            out.append(']');
        } else if (value instanceof String) {
            quote((String) value, out);
        } else {
            out.append(value);
        }
    }

    private static void quote(String string, StringBuilder out) {
        out.append('"');
        for (int index = 0; index < string.length(); index++) {
            char c = string.charAt(index);
            if (c < ' ' || c == '"' || c == '\\') {
                out.append("\\u00").append(Character.forDigit(c >> 4, 16)).append(Character.forDigit(c & 15, 16));
            } else {
                out.append(c);
            }
        }
        out.append('"');
    }
}
