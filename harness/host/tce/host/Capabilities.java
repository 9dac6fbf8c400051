package tce.host;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tells which flags, language features and language versions this release has. */
final class Capabilities {
    private Capabilities() {}

    static Object describe(List<String> compilerClasses) throws ReflectiveOperationException {
        Map<String, Map<String, String>> flags = new HashMap<>();
        for (String name : compilerClasses) {
            Object compiler;
            try {
                compiler = Reflect.compilerClass(name).getConstructor().newInstance();
            } catch (ClassNotFoundException absent) {
                continue;
            }
            flags.put(name, new HashMap<>());
            Class<?> type = Reflect.get(compiler, "createArguments").getClass();
            for (; type != null; type = type.getSuperclass()) {
                for (Field field : type.getDeclaredFields()) {
                    describeFlag(field, flags.get(name));
                }
                // Old releases annotate the property, which puts the annotation on a method.
                for (Method method : type.getDeclaredMethods()) {
                    describeFlag(method, flags.get(name));
                }
            }
        }
        List<Object> supported = new ArrayList<>();
        Class<?> versions = Reflect.compilerClass("config.LanguageVersion");
        for (Object version : versions.getEnumConstants()) {
            if (!Boolean.TRUE.equals(Reflect.getIfPresent(version, "isUnsupported"))) {
                supported.add(Reflect.get(version, "getVersionString").toString());
            }
        }
        Map<String, Boolean> features = new HashMap<>();
        Enum<?> latest = (Enum<?>) versions.getField("LATEST_STABLE").get(null);
        for (Object feature : Reflect.compilerClass("config.LanguageFeature").getEnumConstants()) {
            // The command line refuses the features that are for the compiler's own tests.
            if (!Boolean.TRUE.equals(Reflect.getIfPresent(feature, "getTestOnly"))) {
                Enum<?> since = (Enum<?>) Reflect.get(feature, "getSinceVersion");
                Object state = Reflect.getIfPresent(feature, "getDefaultState");
                boolean isOn = since != null && since.ordinal() <= latest.ordinal()
                        && (state == null || state.toString().startsWith("ENABLED"));
                features.put(((Enum<?>) feature).name(), isOn);
            }
        }
        return Map.of("flags", flags, "features", features, "language_versions", supported);
    }

    private static void describeFlag(AnnotatedElement member, Map<String, String> flags)
            throws ReflectiveOperationException {
        for (Annotation annotation : member.getAnnotations()) {
            Class<?> type = annotation.annotationType();
            if (type.getSimpleName().equals("Argument")) {
                String values = (String) type.getMethod("valueDescription").invoke(annotation);
                for (String getter : List.of("value", "shortName", "deprecatedName")) {
                    flags.put((String) type.getMethod(getter).invoke(annotation), values);
                }
            }
        }
    }
}
