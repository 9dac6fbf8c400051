package tce.reflection;

import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Makes reflective calls and reports how each went. {@code tce.runner.Reflection} reads the events. */
final class Log {
    private static final int SHOWN_FRAMES = 12;
    /** Enough for several turns of a cycle. */
    private static final int CYCLE_FRAMES = 200;
    private static final int MAX_CAUSES = 10;

    private final Consumer<Map<String, String>> events;
    private boolean hasFailed;

    Log(Consumer<Map<String, String>> events) {
        this.events = events;
    }

    /** Asks about one declaration, and says whether all went well. What follows a first fault mostly repeats it. */
    boolean untilFault(Runnable questions) {
        hasFailed = false;
        try {
            questions.run();
            return !hasFailed;
        } finally {
            hasFailed = false;
        }
    }

    /** The result of an accessor of kotlin-reflect; null if it throws, which is a fault, or gives null. */
    <R> Term<R> get(Term<?> owner, String suffix, Callable<R> accessor) {
        R result = attempt(owner.prelude + owner.code + suffix, accessor);
        return result == null ? null : owner.then(result, suffix);
    }

    /** As {@link #get}, for a question that is about no one declaration. */
    <R> Term<R> getAlone(Term<?> owner, String suffix, Callable<R> accessor) {
        Term<R> result = get(owner, suffix, accessor);
        hasFailed = false;
        return result;
    }

    /** As {@link #get}, for a result that kotlin-reflect's two implementations must agree on. */
    void compare(String what, Term<?> owner, String suffix, Callable<?> accessor) {
        String code = "\"${" + owner.code + suffix + "}\"";
        String text = attempt(owner.prelude + code, () -> String.valueOf(accessor.call()));
        if (text != null) {
            events.accept(Map.of("event", "value", "id", owner.prelude + code, "what", what, "value", text,
                    "call", owner.prelude + "val actual = " + code + "\ncheck(actual == " + Term.literal(text) + ") { actual }"));
        }
    }

    /** A law of reflection. {@code condition} is its Kotlin code, and {@code what} says how it is broken. */
    void require(String what, String prelude, String condition, Callable<Boolean> holds) {
        String call = prelude + "check(" + condition + ")";
        if (Boolean.FALSE.equals(attempt(call, holds))) {
            fault("library", what, "", what, call);
        }
    }

    /** Null if it throws. What the program's own code throws is no fault. */
    <R> R attempt(String call, Callable<R> action) {
        if (hasFailed) {
            return null;
        }
        events.accept(Map.of("event", "call", "call", call));
        try {
            return action.call();
        } catch (InvocationTargetException | ExceptionInInitializerError | OutOfMemoryError fromTheProgram) {
            return null;
        } catch (Exception | Error thrown) {
            Throwable root = rootOf(thrown);
            String place = placeOf(root);
            if (!String.valueOf(thrown.getMessage()).startsWith("Could not initialize class") && !isFromProgram(root)) {
                fault("library", nameOf(root), place, describe(root), call);
            }
            return null;
        }
    }

    /** Java's reflection only reads the class file, so what it throws is the compiler's fault. */
    void read(String what, String place, Term<?> owner, String suffix, Runnable accessor) {
        try {
            accessor.run();
        } catch (RuntimeException | Error thrown) {
            fault("class_file", what, place, describe(thrown), owner.prelude + owner.code + suffix);
        }
    }

    private void fault(String culprit, String what, String place, String detail, String call) {
        hasFailed |= culprit.equals("library");
        events.accept(Map.of("event", "fault", "culprit", culprit, "what", what, "place", place, "detail", detail, "call", call));
    }

    private static Throwable rootOf(Throwable thrown) {
        Throwable root = thrown;
        for (int depth = 0; depth < MAX_CAUSES && root.getCause() != null; depth++) {
            root = root.getCause();
        }
        return root;
    }

    /** The JDK refuses a wrong receiver and a wrong argument from one frame, in words that vary by release. */
    private static String nameOf(Throwable thrown) {
        boolean isOfReceiver = thrown instanceof IllegalArgumentException
                && String.valueOf(thrown.getMessage()).contains("is not an instance of");
        return thrown.getClass().getSimpleName() + (isOfReceiver ? " for the receiver" : "");
    }

    private static boolean isFromProgram(Throwable thrown) {
        return Arrays.stream(thrown.getStackTrace()).anyMatch(frame -> "program".equals(frame.getClassLoaderName()));
    }

    /** The top frame of kotlin-reflect. An endless recursion overflows anywhere, so its first by name. */
    private static String placeOf(Throwable thrown) {
        List<String> frames = Arrays.stream(thrown.getStackTrace()).limit(CYCLE_FRAMES)
                .filter(frame -> frame.getClassName().startsWith("kotlin.reflect."))
                .map(frame -> frame.getClassName().replaceAll(".*[.]|[$]+([a-z0-9].*|Lambda.*)", "") + "."
                        + frame.getMethodName().replaceAll("(?<=.)(_delegate|[$]).*", ""))
                .collect(Collectors.toList());
        if (thrown instanceof StackOverflowError) {
            return frames.stream().skip(frames.size() / 2).sorted().findFirst().orElse("");
        }
        return frames.isEmpty() ? "" : frames.get(0);
    }

    private static String describe(Throwable thrown) {
        return thrown + Arrays.stream(thrown.getStackTrace())
                .takeWhile(frame -> !frame.getClassName().startsWith("tce."))
                .limit(SHOWN_FRAMES)
                .map(frame -> "\n\tat " + frame)
                .collect(Collectors.joining());
    }
}
