package tce.shared;

import java.util.List;
import java.util.Map;

/** One message from {@code tce}. The Rust type that it was written from documents its fields. */
public final class Request {
    private final Map<?, ?> fields;

    Request(String line) {
        fields = (Map<?, ?>) Json.read(line);
    }

    /** Null if the field is. */
    public String text(String name) {
        return (String) fields.get(name);
    }

    public int number(String name) {
        return (Integer) fields.get(name);
    }

    public List<String> texts(String name) {
        return List.of(((List<?>) fields.get(name)).toArray(new String[0]));
    }
}
