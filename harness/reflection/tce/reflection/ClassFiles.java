package tce.reflection;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.function.Consumer;

/** Reads a class with Java's reflection, as frameworks do. */
final class ClassFiles {
    private static final String SIGNATURE = "unreadable generic signature";
    private static final String NESTING = "unreadable enclosing declaration";
    private static final String ANNOTATIONS = "unreadable annotation";
    private static final String PARAMETERS = "unreadable parameters";

    private final Log log;
    private final Term<Class<?>> term;
    private final String place;

    private ClassFiles(Log log, Class<?> type) {
        this.log = log;
        term = Term.ofClass(type);
        place = kindOf(type);
    }

    static void read(Log log, Class<?> type) {
        new ClassFiles(log, type).read(type);
    }

    /** Each kind of class is made by another part of the compiler. */
    private static String kindOf(Class<?> type) {
        String name = type.getName();
        String parent = type.getSuperclass() == null ? "" : type.getSuperclass().getName();
        if (name.contains("$inlined$")) {
            return "inlined class";
        } else if (name.contains("$sam$")) {
            return "SAM wrapper";
        } else if (name.contains("$annotationImpl$")) {
            return "annotation instance";
        } else if (name.endsWith("$DefaultImpls")) {
            return "DefaultImpls";
        } else if (parent.startsWith("kotlin.coroutines.")) {
            return "coroutine";
        } else if (parent.startsWith("kotlin.jvm.internal.")) {
            return "function object";
        }
        return name.matches(".*[$][0-9].*") ? "anonymous class" : "class";
    }

    private void read(Class<?> type) {
        log.read(NESTING, place, term, ".declaringClass", type::getDeclaringClass);
        log.read(NESTING, place, term, ".enclosingClass", type::getEnclosingClass);
        log.read(NESTING, place, term, ".enclosingMethod", type::getEnclosingMethod);
        log.read(NESTING, place, term, ".enclosingConstructor", type::getEnclosingConstructor);
        log.read(NESTING, place, term, ".declaredClasses", type::getDeclaredClasses);
        log.read(NESTING, place, term, ".simpleName", type::getSimpleName);
        log.read(ANNOTATIONS, place, term, ".annotations.contentToString()", () -> annotations(type));
        log.read(SIGNATURE, place, term, ".genericSuperclass?.typeName", () -> String.valueOf(type.getGenericSuperclass()));
        log.read(SIGNATURE, place, term, ".genericInterfaces.map { it.typeName }", () -> names(type.getGenericInterfaces()));
        log.read(SIGNATURE, place, term, ".typeParameters.flatMap { it.bounds.toList() }.map { it.typeName }",
                () -> Arrays.stream(type.getTypeParameters()).forEach(parameter -> names(parameter.getBounds())));

        methods(SIGNATURE, "it.genericReturnType.typeName", it -> names(it.getGenericReturnType()));
        methods(SIGNATURE, "it.genericParameterTypes.map { it.typeName }", it -> names(it.getGenericParameterTypes()));
        methods(ANNOTATIONS, "it.annotations.contentToString()", ClassFiles::annotations);
        methods(ANNOTATIONS, "it.parameterAnnotations", Method::getParameterAnnotations);
        methods(ANNOTATIONS, "it.defaultValue", Method::getDefaultValue);
        methods(PARAMETERS, "it.parameters", Method::getParameters);
        constructors(SIGNATURE, "it.genericParameterTypes.map { it.typeName }", it -> names(it.getGenericParameterTypes()));
        constructors(ANNOTATIONS, "it.parameterAnnotations", Constructor::getParameterAnnotations);
        constructors(PARAMETERS, "it.parameters", Constructor::getParameters);
        fields(SIGNATURE, "it.genericType.typeName", it -> names(it.getGenericType()));
        fields(ANNOTATIONS, "it.annotations.contentToString()", ClassFiles::annotations);
    }

    private void methods(String what, String code, Consumer<Method> accessor) {
        log.read(what, place, term, ".declaredMethods.map { " + code + " }",
                () -> Arrays.stream(term.value.getDeclaredMethods()).forEach(accessor));
    }

    private void constructors(String what, String code, Consumer<Constructor<?>> accessor) {
        log.read(what, place, term, ".declaredConstructors.map { " + code + " }",
                () -> Arrays.stream(term.value.getDeclaredConstructors()).forEach(accessor));
    }

    private void fields(String what, String code, Consumer<Field> accessor) {
        log.read(what, place, term, ".declaredFields.map { " + code + " }",
                () -> Arrays.stream(term.value.getDeclaredFields()).forEach(accessor));
    }

    /** A type variable that nothing declares is read as null, and fails only here. */
    private static void names(Type... types) {
        Arrays.stream(types).forEach(Type::getTypeName);
    }

    private static void annotations(AnnotatedElement element) {
        Arrays.toString(element.getAnnotations());
    }
}
