package tce.host;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import tce.shared.Channel;

/** Tells which flags, language features and language versions this release has. */
final class Capabilities {
    private Capabilities() {}

    static void describe(List<String> compilerClasses, Channel channel) throws ReflectiveOperationException {
        for (String name : compilerClasses) {
            Object compiler;
            try {
                compiler = Reflect.compilerClass(name).getConstructor().newInstance();
            } catch (ClassNotFoundException absent) {
                continue;
            }
            Class<?> type = Reflect.get(compiler, "createArguments").getClass();
            for (; type != null; type = type.getSuperclass()) {
                for (Field field : type.getDeclaredFields()) {
                    describeFlag(name, field, channel);
                }
                // Old releases annotate the property, which puts the annotation on a method.
                for (Method method : type.getDeclaredMethods()) {
                    describeFlag(name, method, channel);
                }
            }
        }
        Class<?> versions = Reflect.compilerClass("config.LanguageVersion");
        for (Object version : versions.getEnumConstants()) {
            if (!Boolean.TRUE.equals(Reflect.getIfPresent(version, "isUnsupported"))) {
                channel.send("version", Reflect.get(version, "getVersionString").toString());
            }
        }
        Enum<?> latest = (Enum<?>) versions.getField("LATEST_STABLE").get(null);
        for (Object feature : Reflect.compilerClass("config.LanguageFeature").getEnumConstants()) {
            // The command line refuses the features that are for the compiler's own tests.
            if (!Boolean.TRUE.equals(Reflect.getIfPresent(feature, "getTestOnly"))) {
                Enum<?> since = (Enum<?>) Reflect.get(feature, "getSinceVersion");
                Object state = Reflect.getIfPresent(feature, "getDefaultState");
                boolean isOn = since != null && since.ordinal() <= latest.ordinal()
                        && (state == null || state.toString().startsWith("ENABLED"));
                channel.send("feature", ((Enum<?>) feature).name(), Boolean.toString(isOn));
            }
        }
    }

    private static void describeFlag(String compiler, AnnotatedElement member, Channel channel)
            throws ReflectiveOperationException {
        for (Annotation annotation : member.getAnnotations()) {
            Class<?> type = annotation.annotationType();
            if (type.getSimpleName().equals("Argument")) {
                String values = (String) type.getMethod("valueDescription").invoke(annotation);
                for (String getter : List.of("value", "shortName", "deprecatedName")) {
                    channel.send("flag", compiler, (String) type.getMethod(getter).invoke(annotation), values);
                }
            }
        }
    }
}
