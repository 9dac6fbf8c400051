package tce.runner;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tce.shared.Channel;
import tce.shared.Request;

/** Verifies and runs programs, each in a class loader of its own. {@code src/compiler/run/runners.rs} is the client. */
public final class Main {
    private static final long STACK_BYTES = 8L << 20;
    private static final Object OUT_OF_MEMORY = ending("Exhausted", "it ran out of memory");
    /** A program can make a chain of causes endless. */
    private static final int MAX_CAUSES = 100;

    private final Refusals refusals = Refusals.watch();
    private final Channel channel = Channel.open();
    private final Reflection reflection = new Reflection();
    private final Map<List<String>, ClassLoader> libraryLoaders = new HashMap<>();
    /** Simple names of the standard exception classes, subclasses first. */
    private final List<String> standardExceptions;
    /** A class whose initialiser ran out of stack or memory stays unusable, and may be one that programs share. */
    private volatile boolean mayHaveLostAClass;

    private Main(List<String> standardExceptions) {
        this.standardExceptions = standardExceptions;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        System.setIn(InputStream.nullInputStream());
        new Main(List.of(arguments)).serve();
    }

    private void serve() throws IOException, InterruptedException {
        while (true) {
            Request request = channel.receive();
            if ("reflect".equals(request.text("command"))) {
                System.setOut(new PrintStream(OutputStream.nullOutputStream()));
                Object reply = reflection.walk(request);
                // The calls of a walk are confined as a run is, and what they do is of no interest.
                refusals.take();
                channel.send(reply);
                continue;
            }
            int threads = Thread.activeCount();
            // With a full heap, even describing the error fails.
            Object[] report = {OUT_OF_MEMORY};
            try (Output output = new Output(request.text("output"), request.number("output_limit"), channel);
                    URLClassLoader loader = loader(request.texts("directories"), libraries(request.texts("libraries")))) {
                System.setOut(output);
                Runnable run = () -> report[0] = run(loader, request.text("package"), request.texts("classes"));
                Thread program = new Thread(null, run, "main", STACK_BYTES * request.number("stack_factor"));
                program.setContextClassLoader(loader);
                program.setUncaughtExceptionHandler((thread, thrown) -> {
                    if (!(thrown instanceof OutOfMemoryError)) {
                        report[0] = ending("Unloadable", "the runner failed with " + thrown);
                    }
                });
                program.start();
                program.join();
            }
            String refusal = refusals.take();
            // Threads that a program left behind would disturb the next one.
            channel.send(Map.of("report", refusal == null ? report[0] : ending("Refused", refusal),
                    "is_spent", Thread.activeCount() > threads || mayHaveLostAClass || report[0] == OUT_OF_MEMORY));
        }
    }

    private ClassLoader libraries(List<String> classPath) throws IOException {
        if (!libraryLoaders.containsKey(classPath)) {
            libraryLoaders.put(classPath, loader(classPath, ClassLoader.getPlatformClassLoader()));
        }
        return libraryLoaders.get(classPath);
    }

    private static URLClassLoader loader(List<String> paths, ClassLoader parent) throws IOException {
        URLClassLoader loader = new URLClassLoader(Reflection.urls(paths), parent);
        loader.setDefaultAssertionStatus(true);
        return loader;
    }

    /** A report that is an {@code Ending} of {@code src/compiler/outcome.rs} as it stands. */
    static Object ending(String name, Object content) {
        return Map.of("ending", Collections.singletonMap(name, content));
    }

    /** Returns a {@code Report} of {@code src/compiler/run/report.rs}. */
    private Object run(ClassLoader loader, String boxPackage, List<String> classes) {
        try {
            Method box = null;
            for (String name : classes) {
                Class<?> type = Class.forName(name, false, loader);
                // Asking for the methods links the class, and so verifies it.
                for (Method method : type.getDeclaredMethods()) {
                    if (isBox(method, boxPackage) && (box == null || name.endsWith("Kt"))) {
                        box = method;
                    }
                }
            }
            if (box == null) {
                return ending("NoEntryPoint", null);
            }
            box.setAccessible(true);
            Object result = box.invoke(null);
            return ending("Returned", result instanceof String ? result : null);
        } catch (InvocationTargetException thrown) {
            return describe(thrown.getCause());
        } catch (UnsupportedClassVersionError tooNew) {
            return ending("Unloadable",
                    "Java " + Runtime.version().feature() + " is too old for it: " + tooNew.getMessage());
        } catch (SecurityException prohibitedPackage) {
            return ending("Unloadable", messageOf(prohibitedPackage));
        } catch (ReflectiveOperationException | Error thrown) {
            return describe(thrown);
        }
    }

    private static boolean isBox(Method method, String boxPackage) {
        return method.getName().equals("box")
                && method.getParameterCount() == 0
                && Modifier.isStatic(method.getModifiers())
                && method.getDeclaringClass().getPackageName().equals(boxPackage);
    }

    private Object describe(Throwable thrown) {
        for (Throwable cause : withCauses(thrown)) {
            mayHaveLostAClass |= cause instanceof StackOverflowError || isOfLostClass(cause);
            if (cause instanceof StackOverflowError) {
                return ending("StackOverflow", null);
            } else if (cause instanceof OutOfMemoryError) {
                return OUT_OF_MEMORY;
            } else if (Refusals.isRefusal(cause)) {
                return ending("Refused", cause.toString());
            }
        }
        Throwable cause = thrown.getClass() == ExceptionInInitializerError.class ? thrown.getCause() : thrown;
        if (isIllFormed(cause)) {
            StringBuilder detail = new StringBuilder(messageOf(cause));
            withCauses(cause).stream().skip(1).forEach(inner ->
                    detail.append("\nCaused by: ").append(inner.getClass().getName() + ": " + messageOf(inner)));
            return ending("Invalid", Map.of("class", cause.getClass().getSimpleName(), "detail", detail.toString()));
        }
        String message = thrown == cause ? messageOf(thrown)
                : cause == null ? "null" : cause.getClass().getName() + ": " + messageOf(cause);
        return Map.of("caught", Map.of("standard_class", nearestStandardClass(thrown),
                "class", thrown.getClass().getName(), "message", message));
    }

    private static List<Throwable> withCauses(Throwable thrown) {
        List<Throwable> chain = new ArrayList<>();
        try {
            for (Throwable next = thrown; next != null && chain.size() < MAX_CAUSES; next = next.getCause()) {
                chain.add(next);
            }
        } catch (RuntimeException | Error fromOverride) {
            // The chain ends here.
        }
        return chain;
    }

    /** Whether the JVM refused the code, as opposed to the program throwing such an error itself. */
    private static boolean isIllFormed(Throwable thrown) {
        return thrown instanceof LinkageError
                && thrown.getClass().getClassLoader() == null
                && !(thrown instanceof ExceptionInInitializerError || thrown instanceof UnsatisfiedLinkError)
                && !isOfLostClass(thrown);
    }

    private static boolean isOfLostClass(Throwable thrown) {
        return thrown instanceof NoClassDefFoundError && messageOf(thrown).startsWith("Could not initialize class");
    }

    private static String messageOf(Throwable thrown) {
        try {
            return String.valueOf(thrown.getMessage());
        } catch (RuntimeException | Error fromOverride) {
            return "";
        }
    }

    private String nearestStandardClass(Throwable thrown) {
        for (Class<?> type = thrown.getClass(); type != null; type = type.getSuperclass()) {
            boolean isStandard = type.getName().startsWith("java.") || type.getName().startsWith("kotlin.");
            if (isStandard && standardExceptions.contains(type.getSimpleName())) {
                return type.getSimpleName();
            }
        }
        return "Throwable";
    }
}
