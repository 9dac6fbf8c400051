package tce.host;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** What one call of a compiler came to: {@code CompileReply} in {@code src/compiler/host/messages.rs}. */
final class Reply {
    private final List<Object> errors = new ArrayList<>();
    private final List<Object> warnings = new ArrayList<>();
    private final List<Object> dropouts = new ArrayList<>();
    private List<Object> thrown = List.of();

    synchronized void addError(String name, String text, boolean isException, String path, long line, long column) {
        errors.add(Map.of("name", name, "text", text, "is_exception", isException, "path", path,
                "line", Math.max(line, 0), "column", Math.max(column, 0)));
    }

    void addError(String name, String text) {
        addError(name, text, false, "", 0, 0);
    }

    synchronized void addWarning(String name, String text, String path, long line, long column) {
        warnings.add(Map.of("name", name, "text", text, "path", path,
                "line", Math.max(line, 0), "column", Math.max(column, 0)));
    }

    synchronized boolean hasErrors() {
        return !errors.isEmpty();
    }

    /** The failure is null if the frontend or the validator found errors in the program. */
    synchronized void addDropout(int slot, Throwable failure) {
        dropouts.add(Map.of("slot", slot, "thrown", describe(failure)));
    }

    synchronized void setThrown(Throwable failure) {
        thrown = describe(failure);
    }

    synchronized Map<String, Object> end(String exit, int lastEntered) {
        Map<String, Object> reply =
                new HashMap<>(Map.of("exit", exit, "errors", errors, "dropouts", dropouts, "thrown", thrown));
        reply.put("warnings", warnings);
        reply.put("last_entered", lastEntered < 0 ? null : lastEntered);
        return reply;
    }

    /** The failure, and then its causes. */
    static List<Throwable> withCauses(Throwable failure) {
        List<Throwable> chain = new ArrayList<>();
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable next = failure; next != null && seen.add(next); next = next.getCause()) {
            chain.add(next);
        }
        return chain;
    }

    private static List<Object> describe(Throwable failure) {
        List<Object> causes = new ArrayList<>();
        for (Throwable cause : withCauses(failure)) {
            List<String> frames = new ArrayList<>();
            for (StackTraceElement at : cause.getStackTrace()) {
                // A copy has no module and no class loader in its text.
                frames.add(new StackTraceElement(
                        at.getClassName(), at.getMethodName(), at.getFileName(), at.getLineNumber()).toString());
            }
            String message = Objects.toString(cause.getLocalizedMessage(), "");
            causes.add(Map.of("class", cause.getClass().getName(), "message", message, "frames", frames));
        }
        return causes;
    }
}
