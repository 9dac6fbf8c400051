package tce.reflection;

import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import kotlin.Unit;
import kotlin.jvm.JvmClassMappingKt;
import kotlin.reflect.KClass;
import kotlin.reflect.KClassifier;
import kotlin.reflect.KFunction;
import kotlin.reflect.KParameter;
import kotlin.reflect.KType;
import kotlin.reflect.KTypeParameter;
import kotlin.reflect.jvm.KCallablesJvm;

/** Makes up arguments. A method gives null where it has none; what fails here is reported elsewhere. */
final class Values {
    static final Term<Object> NULL = new Term<>(null, "null");
    private static final Map<String, String> UNSIGNED = Map.of("kotlin.UByte", "1.toUByte()",
            "kotlin.UShort", "1.toUShort()", "kotlin.UInt", "1u", "kotlin.ULong", "1uL");

    private final List<Class<?>> classes;
    /** Holds null while an instance is being made, which ends any cycle. */
    private final Map<Class<?>, Term<Object>> instances = new HashMap<>();

    Values(List<Class<?>> classes) {
        this.classes = classes;
    }

    /** Whether its constructors take what they declare and nothing that was captured. */
    static boolean isConstructible(Class<?> type) {
        for (Class<?> part = type; part != null; part = part.getDeclaringClass()) {
            if (part.isLocalClass() || part.isAnonymousClass() || Enum.class.isAssignableFrom(part) && part == type) {
                return false;
            }
        }
        return type.isAnnotation() || !Modifier.isAbstract(type.getModifiers());
    }

    Term<Object> of(KType type) {
        try {
            Term<Object> value = ofClass(erasure(type));
            return value == null && type.isMarkedNullable() ? NULL : value;
        } catch (ReflectiveOperationException | RuntimeException | Error failed) {
            return null;
        }
    }

    private static Class<?> erasure(KType type) {
        KClassifier classifier = type.getClassifier();
        if (classifier instanceof KTypeParameter) {
            List<KType> bounds = ((KTypeParameter) classifier).getUpperBounds();
            return bounds.size() == 1 ? erasure(bounds.get(0)) : Void.class;
        }
        Class<?> erased = classifier == null ? Void.class : JvmClassMappingKt.getJavaObjectType((KClass<?>) classifier);
        if (erased.isArray() && type.getArguments().size() == 1) {
            KType element = type.getArguments().get(0).getType();
            return Array.newInstance(element == null ? Object.class : erasure(element), 0).getClass();
        }
        // Suspend function types have no class of their own.
        return erased == kotlin.Function.class ? Void.class : erased;
    }

    private Term<Object> ofClass(Class<?> type) throws ReflectiveOperationException {
        for (Term<Object> plain : plainValues()) {
            if (type.isInstance(plain.value)) {
                return plain;
            }
        }
        if (UNSIGNED.containsKey(type.getName())) {
            Class<?> bits = type.getDeclaredField("data").getType();
            Object one = ofClass(Array.get(Array.newInstance(bits, 1), 0).getClass()).value;
            return new Term<>(type.getMethod("box-impl", bits).invoke(null, one), UNSIGNED.get(type.getName()));
        } else if (type.isArray()) {
            String code = "java.lang.reflect.Array.newInstance(" + Term.ofClass(type).code + ".componentType, 0)";
            return new Term<>(Array.newInstance(type.getComponentType(), 0), code);
        } else if (type.getName().matches("kotlin[.]jvm[.]functions[.]Function[0-9]+")) {
            int arity = Integer.parseInt(type.getName().replaceAll("[^0-9]", ""));
            Object function = Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> null);
            return new Term<>(function, "{ " + String.join(", ", Collections.nCopies(arity, "_: Any?")) + " -> null }");
        }
        for (Class<?> own : classes) {
            Term<Object> instance = type.isAssignableFrom(own) ? instance(own) : null;
            if (instance != null) {
                return instance;
            }
        }
        return null;
    }

    /** New ones each time, since a call may change them. */
    private static List<Term<Object>> plainValues() {
        return List.of(new Term<>("a", "\"a\""), new Term<>(1, "1"), new Term<>(1L, "1L"), new Term<>(true, "true"),
                new Term<>('a', "'a'"), new Term<>(1.0, "1.0"), new Term<>(1f, "1f"), new Term<>((byte) 1, "1.toByte()"),
                new Term<>((short) 1, "1.toShort()"), new Term<>(Unit.INSTANCE, "Unit"),
                new Term<>(new ArrayList<>(), "ArrayList<Any>()"), new Term<>(new HashSet<>(), "HashSet<Any>()"),
                new Term<>(new HashMap<>(), "HashMap<Any, Any>()"), new Term<>(new RuntimeException(), "RuntimeException()"));
    }

    private Term<Object> instance(Class<?> type) {
        if (!instances.containsKey(type)) {
            instances.put(type, null);
            try {
                instances.put(type, make(type));
            } catch (Exception | Error failed) {
                // The type stays without an instance.
            }
        }
        return instances.get(type);
    }

    private Term<Object> make(Class<?> type) {
        String javaClass = Term.ofClass(type).code;
        if (type.isEnum()) {
            return new Term<>(type.getEnumConstants()[0], javaClass + ".enumConstants[0]");
        } else if (!isConstructible(type)) {
            return null;
        }
        KClass<?> kotlinClass = JvmClassMappingKt.getKotlinClass(type);
        if (kotlinClass.getConstructors().isEmpty()) {
            Object only = kotlinClass.getObjectInstance();
            return only == null ? null : new Term<>(only, javaClass + ".kotlin.objectInstance");
        }
        KFunction<?> constructor = kotlinClass.getConstructors().iterator().next();
        List<Term<Object>> arguments = arguments(constructor.getParameters());
        if (arguments.contains(null)) {
            return null;
        }
        boolean isPublic = Modifier.isPublic(type.getModifiers()) && constructor.getVisibility() == kotlin.reflect.KVisibility.PUBLIC;
        if (!isPublic) {
            KCallablesJvm.setAccessible(constructor, true);
        }
        String code = javaClass + ".kotlin.constructors.first()" + (isPublic ? "" : ".apply { isAccessible = true }");
        return new Term<>(constructor.call(valuesOf(arguments)), code + ".call(" + codeOf(arguments) + ")");
    }

    /** Holds null for each parameter that has no value. */
    List<Term<Object>> arguments(List<KParameter> parameters) {
        return parameters.stream().map(parameter -> of(parameter.getType())).collect(Collectors.toList());
    }

    static Object[] valuesOf(List<Term<Object>> terms) {
        return terms.stream().map(term -> term.value).toArray();
    }

    static String codeOf(List<Term<Object>> terms) {
        return terms.stream().map(term -> term.code).collect(Collectors.joining(", "));
    }
}
