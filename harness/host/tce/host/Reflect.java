package tce.host;

import java.lang.reflect.Method;

/** The compiler is reached by name, so that one source serves every release. */
final class Reflect {
    private Reflect() {}

    static Class<?> compilerClass(String name) throws ClassNotFoundException {
        return Class.forName("org.jetbrains.kotlin." + name);
    }

    static Object get(Object target, String getter) throws ReflectiveOperationException {
        Method method = target.getClass().getMethod(getter);
        method.setAccessible(true);
        return method.invoke(target);
    }

    /** Null if the target is null or this release has no such getter. */
    static Object getIfPresent(Object target, String getter) {
        try {
            return target == null ? null : get(target, getter);
        } catch (ReflectiveOperationException | NoClassDefFoundError absent) {
            // The search goes through every superclass, and those of 1.4's KtFile name classes that it lacks.
            return null;
        }
    }
}
