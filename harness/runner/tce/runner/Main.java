package tce.runner;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tce.shared.Channel;

/** Verifies and runs programs, each in a class loader of its own. {@code src/compiler/run.rs} is the client. */
public final class Main {
    private static final long STACK_BYTES = 8L << 20;
    private static final String OUT_OF_MEMORY = "Xit ran out of memory";
    /** A program can make a chain of causes endless. */
    private static final int MAX_CAUSES = 100;

    private final Refusals refusals = Refusals.watch();
    private final Channel channel = Channel.open();
    private final Map<String, ClassLoader> libraryLoaders = new HashMap<>();
    /** Simple names of the standard exception classes, subclasses first. */
    private final List<String> standardExceptions;

    private Main(List<String> standardExceptions) {
        this.standardExceptions = standardExceptions;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        System.setIn(InputStream.nullInputStream());
        new Main(List.of(arguments)).serve();
    }

    /** A request: output file, output limit, stack factor, libraries, class directories, package of box, classes. */
    private void serve() throws IOException, InterruptedException {
        while (true) {
            List<String> request = channel.receive();
            int threads = Thread.activeCount();
            // With a full heap, even describing the error fails.
            String[] ending = {OUT_OF_MEMORY};
            try (Output output = new Output(request.get(0), Long.parseLong(request.get(1)), channel);
                    URLClassLoader loader = loader(request.get(4), libraries(request.get(3)))) {
                System.setOut(output);
                List<String> classes = request.subList(6, request.size());
                Runnable run = () -> ending[0] = run(loader, request.get(5), classes);
                Thread program = new Thread(null, run, "main", STACK_BYTES * Long.parseLong(request.get(2)));
                program.setContextClassLoader(loader);
                program.setUncaughtExceptionHandler((thread, thrown) -> {
                    if (!(thrown instanceof OutOfMemoryError)) {
                        ending[0] = "Uthe runner failed with " + thrown;
                    }
                });
                program.start();
                program.join();
            }
            String refusal = refusals.take();
            // Threads that a program left behind would disturb the next one.
            channel.send("done", refusal == null ? ending[0] : "R" + refusal,
                    Thread.activeCount() > threads ? "spent" : "");
        }
    }

    private ClassLoader libraries(String classPath) throws IOException {
        if (!libraryLoaders.containsKey(classPath)) {
            libraryLoaders.put(classPath, loader(classPath, ClassLoader.getPlatformClassLoader()));
        }
        return libraryLoaders.get(classPath);
    }

    private static URLClassLoader loader(String classPath, ClassLoader parent) throws IOException {
        String[] paths = classPath.split(File.pathSeparator);
        URL[] urls = new URL[paths.length];
        for (int index = 0; index < paths.length; index++) {
            urls[index] = new File(paths[index]).toURI().toURL();
        }
        URLClassLoader loader = new URLClassLoader(urls, parent);
        loader.setDefaultAssertionStatus(true);
        return loader;
    }

    /** Returns the ending in the form that {@code src/compiler/ending.rs} reads. */
    private String run(ClassLoader loader, String boxPackage, List<String> classes) {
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
                return "E";
            }
            box.setAccessible(true);
            Object result = box.invoke(null);
            return result instanceof String ? "S" + result : "V";
        } catch (InvocationTargetException thrown) {
            return describe(thrown.getCause());
        } catch (UnsupportedClassVersionError tooNew) {
            return "UJava " + Runtime.version().feature() + " is too old for it: " + tooNew.getMessage();
        } catch (SecurityException prohibitedPackage) {
            return "U" + prohibitedPackage.getMessage();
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

    private String describe(Throwable thrown) {
        for (Throwable cause : withCauses(thrown)) {
            if (cause instanceof StackOverflowError) {
                return "O";
            } else if (cause instanceof OutOfMemoryError) {
                return OUT_OF_MEMORY;
            } else if (Refusals.isRefusal(cause)) {
                return "R" + cause;
            }
        }
        Throwable cause = thrown.getClass() == ExceptionInInitializerError.class ? thrown.getCause() : thrown;
        if (isIllFormed(cause)) {
            return "I" + cause.getClass().getSimpleName() + "\n" + cause.getMessage();
        }
        String message = thrown == cause ? messageOf(thrown)
                : cause == null ? "null" : cause.getClass().getName() + ": " + messageOf(cause);
        return "T" + nearestStandardClass(thrown) + "\n" + thrown.getClass().getName() + "\n" + message;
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
                && !String.valueOf(thrown.getMessage()).startsWith("Could not initialize class");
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
