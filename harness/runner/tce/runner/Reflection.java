package tce.runner;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import tce.shared.Request;

/** Has {@code harness/reflection} walk a program, with each of kotlin-reflect's implementations. */
final class Reflection {
    private static final String OLD_IMPLEMENTATION = "kotlin.reflect.jvm.useK1Implementation";
    private static final String SETTINGS = "kotlin.reflect.jvm.internal.SystemPropertiesKt";
    /** The name by which a stack shows the program's frames. */
    private static final String PROGRAM = "program";
    /** Made-up arguments can keep a call from ever returning. One is given up after this much CPU time. */
    private static final long CALL_NANOSECONDS = 300_000_000;
    private static final long POLL_MILLISECONDS = 20;
    private static final int POLLS_OF_A_SLEEPING_CALL = 25;
    private static final long STACK_BYTES = 1L << 20;

    /** For each class path, the default implementation and then the old one, if there is one. */
    private final Map<List<String>, List<ClassLoader>> libraries = new HashMap<>();

    /** What one implementation said. */
    private static final class Walk implements Consumer<Map<String, String>> {
        final List<Map<String, String>> faults = new ArrayList<>();
        final Map<String, Map<String, String>> values = new LinkedHashMap<>();
        final Set<String> calls = new HashSet<>();
        volatile int progress;
        volatile Throwable failure;
        Consumer<String> walker;

        @Override
        public synchronized void accept(Map<String, String> event) {
            progress++;
            if (event.get("event").equals("call")) {
                calls.add(event.get("call"));
            } else if (event.get("event").equals("value")) {
                values.put(event.get("id"), event);
            } else {
                faults.add(event);
            }
        }

        synchronized boolean passes(String call) {
            return calls.contains(call) && faults.stream().noneMatch(fault -> fault.get("call").equals(call));
        }
    }

    /** A {@code WalkReply} of {@code src/compiler/run/runners.rs}. */
    Map<String, Object> walk(Request request) throws IOException, InterruptedException {
        int threads = Thread.activeCount();
        List<URLClassLoader> loaders = new ArrayList<>();
        Map<String, Object> reply = new HashMap<>();
        try {
            List<Walk> walks = new ArrayList<>();
            for (ClassLoader library : libraries(request.texts("libraries"))) {
                URLClassLoader loader = new URLClassLoader(PROGRAM, urls(request.texts("directories")), library);
                loaders.add(loader);
                walks.add(prepare(loader, request.texts("classes")));
            }
            Walk first = walks.get(0);
            Walk second = walks.size() > 1 ? walks.get(1) : null;
            take(first, "class files");
            take(first, "accessors");
            take(second, "accessors");
            int faults = first.faults.size();
            if (take(first, "calls") && first.faults.size() > faults) {
                take(second, "calls");
            }
            reply.put("faults", first.failure == null ? faults(first, second) : null);
        } catch (ReflectiveOperationException | LinkageError | SecurityException cannotLoad) {
            // The run has said why.
        } finally {
            for (URLClassLoader loader : loaders) {
                loader.close();
            }
        }
        reply.put("is_spent", Thread.activeCount() > threads);
        return reply;
    }

    private List<ClassLoader> libraries(List<String> classPath) throws IOException, ClassNotFoundException {
        if (!libraries.containsKey(classPath)) {
            List<ClassLoader> loaders = new ArrayList<>();
            loaders.add(new URLClassLoader(urls(classPath), ClassLoader.getPlatformClassLoader()));
            if (hasOldImplementation(loaders.get(0))) {
                loaders.add(new URLClassLoader(urls(classPath), ClassLoader.getPlatformClassLoader()));
                // The library reads the property once, as it initialises this class.
                System.setProperty(OLD_IMPLEMENTATION, "true");
                Class.forName(SETTINGS, true, loaders.get(1));
                System.clearProperty(OLD_IMPLEMENTATION);
            }
            libraries.put(classPath, loaders);
        }
        return libraries.get(classPath);
    }

    private static boolean hasOldImplementation(ClassLoader library) throws IOException {
        try (InputStream settings = library.getResourceAsStream(SETTINGS.replace('.', '/') + ".class")) {
            return settings != null && new String(settings.readAllBytes(), StandardCharsets.ISO_8859_1).contains(OLD_IMPLEMENTATION);
        }
    }

    static URL[] urls(List<String> paths) throws IOException {
        URL[] urls = new URL[paths.size()];
        for (int index = 0; index < urls.length; index++) {
            urls[index] = new File(paths.get(index)).toURI().toURL();
        }
        return urls;
    }

    @SuppressWarnings("unchecked")
    private static Walk prepare(ClassLoader loader, List<String> names) throws ReflectiveOperationException {
        List<Class<?>> classes = new ArrayList<>();
        for (String name : names) {
            classes.add(Class.forName(name, false, loader));
        }
        Walk walk = new Walk();
        Class<?> walker = Class.forName("tce.reflection.Walker", true, loader);
        walk.walker = (Consumer<String>) walker.getConstructor(List.class, Consumer.class).newInstance(classes, walk);
        return walk;
    }

    /** Takes a step in a thread of its own, and says whether that has ended. */
    private static boolean take(Walk walk, String step) throws InterruptedException {
        if (walk == null) {
            return true;
        }
        Thread thread = new Thread(null, () -> walk.walker.accept(step), "reflection", STACK_BYTES);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((ended, thrown) -> walk.failure = thrown);
        thread.start();
        int progress = -1;
        int polls = 0;
        long started = 0;
        for (thread.join(POLL_MILLISECONDS); thread.isAlive(); thread.join(POLL_MILLISECONDS)) {
            long now = ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId());
            if (progress != walk.progress) {
                progress = walk.progress;
                started = now;
                polls = 0;
            }
            polls += thread.getState() == Thread.State.RUNNABLE ? 0 : 1;
            if ((now - started > CALL_NANOSECONDS || polls > POLLS_OF_A_SLEEPING_CALL)
                    && Arrays.stream(thread.getStackTrace()).anyMatch(frame -> PROGRAM.equals(frame.getClassLoaderName()))) {
                return false;
            }
        }
        return true;
    }

    /** The first fault of each kind. What only the old implementation gets wrong reaches no user. */
    private static List<Object> faults(Walk first, Walk second) {
        Map<List<String>, Object> byKind = new LinkedHashMap<>();
        Consumer<Map<String, String>> add = fault -> byKind.putIfAbsent(List.of(fault.get("what"), fault.get("place")), fault);
        synchronized (first) {
            for (Map<String, String> fault : first.faults) {
                Map<String, String> judged = new HashMap<>(fault);
                if (second != null && fault.get("culprit").equals("library") && second.passes(fault.get("call"))) {
                    judged.put("culprit", "new_implementation");
                }
                add.accept(judged);
            }
            first.values.forEach((id, value) -> {
                Map<String, String> old = second == null ? null : second.values.get(id);
                boolean oldLacksMember = old != null && old.get("what").equals("members") && old.get("value").equals("0");
                if (old != null && !oldLacksMember && !old.get("value").equals(value.get("value"))) {
                    add.accept(Map.of("culprit", "either_implementation", "what", "the implementations differ in " + value.get("what"),
                            "place", "", "call", old.get("call"),
                            "detail", "The default implementation gives " + value.get("value") + ", and the old one " + old.get("value")));
                }
            });
        }
        return new ArrayList<>(byKind.values());
    }
}
