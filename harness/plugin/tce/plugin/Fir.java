package tce.plugin;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One of the compiler's objects, seen by reflection, since its classes and getters are renamed from
 * release to release. A missing getter or a null gives {@link #NONE}, on which all is empty or false.
 */
final class Fir {
    static final Fir NONE = new Fir(null, new Shape(Void.class));

    private static final ClassValue<Shape> SHAPES = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            return new Shape(type);
        }
    };

    /** The simple names of a class's supertypes, and its methods that take nothing. */
    private static final class Shape {
        final Set<String> names = new HashSet<>();
        final Map<String, Method> getters = new HashMap<>();
        final Method[] methods;

        Shape(Class<?> type) {
            addNames(type);
            methods = type.getMethods();
            for (Method method : methods) {
                if (method.getParameterCount() == 0 && method.trySetAccessible()) {
                    getters.putIfAbsent(method.getName(), method);
                }
            }
        }

        private void addNames(Class<?> type) {
            if (type != null) {
                names.add(type.getSimpleName());
                addNames(type.getSuperclass());
                Arrays.stream(type.getInterfaces()).forEach(this::addNames);
            }
        }
    }

    final Object value;
    private final Shape shape;

    private Fir(Object value, Shape shape) {
        this.value = value;
        this.shape = shape;
    }

    static Fir of(Object value) {
        return value == null ? NONE : new Fir(value, SHAPES.get(value.getClass()));
    }

    boolean exists() {
        return value != null;
    }

    boolean is(String simpleClassName) {
        return shape.names.contains(simpleClassName);
    }

    Fir or(Fir other) {
        return exists() ? this : other;
    }

    Fir get(String getter) {
        Method method = shape.getters.get(getter);
        return method == null ? NONE : invoke(method);
    }

    /** By the getter's name of today, else by its earlier one. */
    Fir get(String getter, String earlier) {
        return get(shape.getters.containsKey(getter) ? getter : earlier);
    }

    /** Calls the first method of this name and arity. */
    Fir call(String name, Object... arguments) {
        Method method = method(name, arguments.length);
        return method == null ? NONE : invoke(method, arguments);
    }

    Method method(String name, int arity) {
        for (Method method : shape.methods) {
            if (method.getParameterCount() == arity && method.getName().equals(name) && method.trySetAccessible()) {
                return method;
            }
        }
        return null;
    }

    Fir invoke(Method method, Object... arguments) {
        try {
            return of(method.invoke(value, arguments));
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(method.toString(), failure);
        }
    }

    boolean flag(String getter) {
        return Boolean.TRUE.equals(get(getter).value);
    }

    int number(String getter) {
        Object number = get(getter).value;
        return number instanceof Integer ? (Integer) number : -1;
    }

    String text(String getter) {
        return get(getter).toString();
    }

    List<Fir> list(String getter) {
        return get(getter).items();
    }

    List<Fir> items() {
        List<Fir> items = new ArrayList<>();
        if (value instanceof Object[]) {
            Arrays.stream((Object[]) value).forEach(item -> items.add(of(item)));
        } else if (value instanceof Iterable) {
            ((Iterable<?>) value).forEach(item -> items.add(of(item)));
        }
        return items;
    }

    Set<? extends Map.Entry<?, ?>> entries() {
        return value instanceof Map ? ((Map<?, ?>) value).entrySet() : Set.of();
    }

    /** The resolved type of a type reference. */
    Fir cone() {
        return is("FirResolvedTypeRef") ? get("getConeType", "getType") : NONE;
    }

    /** Why the compiler made this element up; empty if it is written in the source. */
    String fakeKind() {
        Fir kind = get("getSource").get("getKind");
        if (kind.is("KtRealSourceElementKind")) {
            return "";
        }
        return kind.exists() ? kind.value.getClass().getName() : "no source";
    }

    boolean isWritten() {
        return fakeKind().isEmpty();
    }

    @Override
    public String toString() {
        return exists() ? value.toString() : "";
    }
}
