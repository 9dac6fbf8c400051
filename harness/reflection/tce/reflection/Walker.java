package tce.reflection;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import kotlin.Metadata;
import kotlin.jvm.JvmClassMappingKt;
import kotlin.jvm.internal.Reflection;
import kotlin.reflect.KCallable;
import kotlin.reflect.KClass;
import kotlin.reflect.KFunction;
import kotlin.reflect.KVisibility;
import kotlin.reflect.full.KClasses;

/**
 * Walks the classes of one program with reflection. It is built against the kotlin-reflect under test and
 * loaded beside it, so the runner reaches it through the JDK's own types. Each step that it accepts is
 * {@code class files}, {@code accessors} or {@code calls}.
 */
public final class Walker implements Consumer<String> {
    /** Bounds the time of a walk, alike on every machine. */
    private static final int MAX_CALLABLES = 600;
    /** The kinds of {@link Metadata}. */
    private static final int CLASS = 1;
    private static final int FILE = 2;
    private static final int MULTI_FILE_FACADE = 4;

    private final List<Class<?>> classes;
    private final Log log;
    private final Accessors accessors;
    private final List<Term<KCallable<?>>> callables = new ArrayList<>();

    public Walker(List<Class<?>> classes, Consumer<Map<String, String>> events) {
        this.classes = classes;
        log = new Log(events);
        accessors = new Accessors(log);
    }

    @Override
    public void accept(String step) {
        if (step.equals("class files")) {
            classes.stream().filter(type -> kindOf(type) != 0).forEach(type -> ClassFiles.read(log, type));
        } else if (step.equals("accessors")) {
            readDeclarations();
        } else {
            call();
        }
    }

    /** Zero for what javac has made. */
    private static int kindOf(Class<?> type) {
        Metadata metadata = type.getAnnotation(Metadata.class);
        return metadata == null ? 0 : metadata.k();
    }

    private List<Class<?>> ofKind(int... kinds) {
        return classes.stream().filter(type -> Arrays.stream(kinds).anyMatch(kind -> kind == kindOf(type)))
                .collect(Collectors.toList());
    }

    private static Term<KClass<?>> kotlinClass(Class<?> type) {
        return Term.ofClass(type).then(JvmClassMappingKt.getKotlinClass(type), ".kotlin");
    }

    private void readDeclarations() {
        Map<Class<?>, Set<String>> declared = new LinkedHashMap<>();
        for (Class<?> type : ofKind(CLASS)) {
            Term<KClass<?>> term = kotlinClass(type);
            Term<Set<String>> names = log.getAlone(term, ".declaredMembers", () -> namesOf(KClasses.getDeclaredMembers(term.value)));
            if (names != null) {
                declared.put(type, names.value);
            }
        }
        for (Class<?> type : declared.keySet()) {
            // What is only inherited from a library is the same in every program.
            Set<String> ownNames = new TreeSet<>();
            for (Class<?> ancestor : declared.keySet()) {
                if (ancestor.isAssignableFrom(type)) {
                    ownNames.addAll(declared.get(ancestor));
                }
            }
            readClass(type, ownNames);
        }
        ofKind(FILE, MULTI_FILE_FACADE).forEach(this::readFile);
    }

    private void readClass(Class<?> type, Set<String> ownNames) {
        Term<KClass<?>> term = kotlinClass(type);
        log.untilFault(() -> accessors.ofClass(term));
        Term<Collection<KCallable<?>>> members = log.getAlone(term, ".members", term.value::getMembers);
        for (String name : members == null ? Set.<String>of() : ownNames) {
            if (readMembers(members, name)) {
                log.untilFault(() -> log.compare("members", members, ".count { it.name == " + Term.literal(name) + " }",
                        () -> named(members, name).size()));
            }
        }
        Term<List<KFunction<?>>> constructors = log.getAlone(term, ".constructors", () -> new ArrayList<>(term.value.getConstructors()));
        for (int index = 0; constructors != null && index < constructors.value.size(); index++) {
            boolean isUnique = constructors.value.size() == 1;
            Term<KCallable<?>> constructor = constructors.then(constructors.value.get(index), isUnique ? ".single()" : ".elementAt(" + index + ")");
            read(constructor.named("constructor"), isUnique, Values.isConstructible(type));
        }
    }

    private void readFile(Class<?> type) {
        Term<Object> file = new Term<>(type, "kotlin.jvm.internal.Reflection.getOrCreateKotlinPackage(" + Term.ofClass(type).code + ")");
        Term<Collection<KCallable<?>>> members = log.getAlone(file, ".members", () -> Reflection.getOrCreateKotlinPackage(type).getMembers());
        for (String name : members == null ? Set.<String>of() : namesOf(members.value)) {
            // A facade of several files lists their private members, but no program can reach them through it.
            if (kindOf(type) == FILE || named(members, name).stream().noneMatch(it -> it.getVisibility() == KVisibility.PRIVATE)) {
                readMembers(members, name);
            }
        }
    }

    private static Set<String> namesOf(Collection<KCallable<?>> members) {
        return members.stream().map(KCallable::getName).collect(Collectors.toCollection(TreeSet::new));
    }

    private static List<KCallable<?>> named(Term<Collection<KCallable<?>>> members, String name) {
        return members.value.stream().filter(member -> member.getName().equals(name)).collect(Collectors.toList());
    }

    /** Says whether all of that name are without fault. */
    private boolean readMembers(Term<Collection<KCallable<?>>> members, String name) {
        List<KCallable<?>> namesakes = named(members, name);
        String test = " { it.name == " + Term.literal(name) + " }";
        boolean isUnique = namesakes.size() == 1;
        boolean areSound = true;
        for (int index = 0; index < namesakes.size(); index++) {
            Term<KCallable<?>> member = members.then(namesakes.get(index), isUnique ? ".single" + test : ".filter" + test + "[" + index + "]");
            // The run has called box() already.
            areSound &= read(member.named("member"), isUnique, !name.equals("box"));
        }
        return areSound;
    }

    private boolean read(Term<KCallable<?>> callable, boolean isUnique, boolean isCallable) {
        boolean isSound = callables.size() < MAX_CALLABLES && log.untilFault(() -> accessors.ofCallable(callable, isUnique));
        if (isSound && isCallable) {
            callables.add(callable);
        }
        return isSound;
    }

    private void call() {
        for (Class<?> type : ofKind(CLASS)) {
            // Nothing makes the instance of a private object accessible.
            if (Modifier.isPublic(type.getModifiers())) {
                Term<KClass<?>> term = kotlinClass(type);
                log.getAlone(term, ".objectInstance", term.value::getObjectInstance);
            }
        }
        Calls calls = new Calls(log, new Values(ofKind(CLASS)));
        for (Term<KCallable<?>> callable : callables) {
            try {
                log.untilFault(() -> calls.make(callable));
            } catch (RuntimeException | Error fromAnAccessor) {
                // The step before has reported it.
            }
        }
    }
}
