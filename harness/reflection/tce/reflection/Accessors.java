package tce.reflection;

import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import kotlin.reflect.KAnnotatedElement;
import kotlin.reflect.KCallable;
import kotlin.reflect.KClass;
import kotlin.reflect.KFunction;
import kotlin.reflect.KMutableProperty;
import kotlin.reflect.KParameter;
import kotlin.reflect.KProperty;
import kotlin.reflect.KType;
import kotlin.reflect.KTypeParameter;
import kotlin.reflect.full.KClasses;
import kotlin.reflect.full.KClassifiers;
import kotlin.reflect.full.KTypes;
import kotlin.reflect.jvm.KTypesJvm;
import kotlin.reflect.jvm.ReflectJvmMapping;

/** Asks kotlin-reflect all that it can say of a declaration without running the program's code. */
final class Accessors {
    private final Log log;

    Accessors(Log log) {
        this.log = log;
    }

    void ofClass(Term<KClass<?>> term) {
        KClass<?> type = term.value;
        log.get(term, ".toString()", type::toString);
        log.compare("qualifiedName", term, ".qualifiedName", type::getQualifiedName);
        log.compare("simpleName", term, ".simpleName", type::getSimpleName);
        log.compare("visibility of a class", term, ".visibility", type::getVisibility);
        log.compare("modifiers of a class", term,
                ".run { listOf(isFinal, isOpen, isAbstract, isSealed, isData, isInner, isCompanion, isFun, isValue) }",
                () -> List.of(type.isFinal(), type.isOpen(), type.isAbstract(), type.isSealed(), type.isData(),
                        type.isInner(), type.isCompanion(), type.isFun(), type.isValue()));
        log.compare("nestedClasses", term, ".nestedClasses.map { \"$it\" }.sorted()", () -> sorted(type.getNestedClasses()));
        log.compare("sealedSubclasses", term, ".sealedSubclasses.map { \"$it\" }.sorted()", () -> sorted(type.getSealedSubclasses()));
        log.compare("constructors", term, ".constructors.size", () -> type.getConstructors().size());
        log.get(term, ".primaryConstructor", () -> KClasses.getPrimaryConstructor(type));
        log.get(term, ".companionObject", () -> KClasses.getCompanionObject(type));
        log.get(term, ".allSupertypes", () -> KClasses.getAllSupertypes(type));
        log.get(term, ".allSuperclasses", () -> KClasses.getAllSuperclasses(type));
        log.get(term, ".starProjectedType.toString()", () -> KClassifiers.getStarProjectedType(type).toString());
        annotations("a class", term);
        typeParameters(log.get(term, ".typeParameters", type::getTypeParameters));
        log.compare("supertypes", term, ".supertypes.map { \"$it\" }.sorted()", () -> sorted(type.getSupertypes()));
        Term<List<KType>> supertypes = log.get(term, ".supertypes", type::getSupertypes);
        for (int index = 0; supertypes != null && index < supertypes.value.size(); index++) {
            // Any is no supertype of an interface in Java, and is alike in every class.
            if (!supertypes.value.get(index).toString().equals("kotlin.Any")) {
                type(supertypes.then(supertypes.value.get(index), "[" + index + "]"));
            }
        }
    }

    /** Overloads come in any order, so only a callable that {@code isUnique} is the same in both implementations. */
    void ofCallable(Term<KCallable<?>> term, boolean isUnique) {
        KCallable<?> callable = term.value;
        log.get(term, ".toString()", callable::toString);
        log.get(term, ".hashCode()", callable::hashCode);
        log.get(term, ".annotations.toString()", () -> callable.getAnnotations().toString());
        typeParameters(log.get(term, ".typeParameters", callable::getTypeParameters));
        type(log.get(term, ".returnType", callable::getReturnType));
        Term<List<KParameter>> parameters = log.get(term, ".parameters", callable::getParameters);
        for (int index = 0; parameters != null && index < parameters.value.size(); index++) {
            parameter(parameters.then(parameters.value.get(index), "[" + index + "]"), isUnique);
        }
        if (isUnique) {
            annotations("a callable", term);
            log.compare("visibility of a callable", term, ".visibility", callable::getVisibility);
            log.compare("modifiers of a callable", term, ".run { listOf(isFinal, isOpen, isAbstract, isSuspend) }",
                    () -> List.of(callable.isFinal(), callable.isOpen(), callable.isAbstract(), callable.isSuspend()));
            log.compare("returnType", term, ".returnType", callable::getReturnType);
        }
        if (callable instanceof KFunction) {
            function(term.as((KFunction<?>) callable, "KFunction<*>"), isUnique);
        } else if (callable instanceof KProperty) {
            property(term.as((KProperty<?>) callable, "KProperty<*>"), isUnique);
        }
    }

    private void function(Term<KFunction<?>> term, boolean isUnique) {
        KFunction<?> function = term.value;
        log.get(term, ".javaMethod?.kotlinFunction", () -> {
            java.lang.reflect.Method method = ReflectJvmMapping.getJavaMethod(function);
            return method == null ? null : ReflectJvmMapping.getKotlinFunction(method);
        });
        log.get(term, ".javaConstructor", () -> ReflectJvmMapping.getJavaConstructor(function));
        if (isUnique) {
            log.compare("modifiers of a function", term, ".run { listOf(isInline, isExternal, isOperator, isInfix) }",
                    () -> List.of(function.isInline(), function.isExternal(), function.isOperator(), function.isInfix()));
            log.compare("javaMethod", term, ".javaMethod", () -> ReflectJvmMapping.getJavaMethod(function));
        }
    }

    private void property(Term<KProperty<?>> term, boolean isUnique) {
        KProperty<?> property = term.value;
        log.get(term, ".javaField?.kotlinProperty", () -> {
            java.lang.reflect.Field field = ReflectJvmMapping.getJavaField(property);
            return field == null ? null : ReflectJvmMapping.getKotlinProperty(field);
        });
        log.get(term, ".getter.annotations", () -> property.getGetter().getAnnotations());
        log.get(term, ".javaGetter", () -> ReflectJvmMapping.getJavaGetter(property));
        if (property instanceof KMutableProperty) {
            Term<KMutableProperty<?>> mutable = term.as((KMutableProperty<?>) property, "KMutableProperty<*>");
            log.get(mutable, ".javaSetter", () -> ReflectJvmMapping.getJavaSetter(mutable.value));
            log.get(mutable, ".setter.parameters.toString()", () -> mutable.value.getSetter().getParameters().toString());
        }
        if (isUnique) {
            log.compare("modifiers of a property", term, ".run { listOf(isConst, isLateinit, this is KMutableProperty<*>) }",
                    () -> List.of(property.isConst(), property.isLateinit(), property instanceof KMutableProperty));
            log.compare("javaField", term, ".javaField", () -> ReflectJvmMapping.getJavaField(property));
        }
    }

    private void parameter(Term<KParameter> term, boolean isUnique) {
        KParameter parameter = term.value;
        log.get(term, ".annotations", parameter::getAnnotations);
        type(log.get(term, ".type", parameter::getType));
        if (isUnique) {
            annotations("a parameter", term);
            log.compare("parameter", term, ".run { listOf(\"$name\", kind, isOptional, isVararg) }", () -> List.of(
                    String.valueOf(parameter.getName()), parameter.getKind(), parameter.isOptional(), parameter.isVararg()));
            log.compare("type of a parameter", term, ".type", parameter::getType);
        }
    }

    private void typeParameters(Term<List<KTypeParameter>> list) {
        for (int index = 0; list != null && index < list.value.size(); index++) {
            Term<KTypeParameter> term = list.then(list.value.get(index), "[" + index + "]");
            log.get(term, ".upperBounds.toString()", () -> term.value.getUpperBounds().toString());
        }
    }

    private void type(Term<KType> unnamed) {
        if (unnamed == null) {
            return;
        }
        Term<KType> term = unnamed.named("type");
        KType type = term.value;
        log.require("a type is not resolved", term.prelude, "\"???\" !in type.toString()", () -> !type.toString().contains("???"));
        log.get(term, ".classifier", type::getClassifier);
        log.get(term, ".arguments.toString()", () -> type.getArguments().toString());
        log.get(term, ".annotations.toString()", () -> type.getAnnotations().toString());
        log.get(term, ".jvmErasure", () -> KTypesJvm.getJvmErasure(type));
        log.get(term, ".javaType", () -> ReflectJvmMapping.getJavaType(type));
        log.require("a type is no subtype of itself made nullable", term.prelude,
                "type.isSubtypeOf(type.withNullability(true))", () -> KTypes.isSubtypeOf(type, KTypes.withNullability(type, true)));
    }

    private void annotations(String owner, Term<? extends KAnnotatedElement> term) {
        log.compare("annotations of " + owner, term, ".annotations.map { it.annotationClass.java.name }.sorted()",
                () -> term.value.getAnnotations().stream().map(it -> it.annotationType().getName()).sorted()
                        .collect(Collectors.toList()));
    }

    private static List<String> sorted(Collection<?> items) {
        return items.stream().map(String::valueOf).sorted().collect(Collectors.toList());
    }
}
