package tce.reflection;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.CoroutineContext;
import kotlin.coroutines.EmptyCoroutineContext;
import kotlin.reflect.KCallable;
import kotlin.reflect.KClass;
import kotlin.reflect.KMutableProperty;
import kotlin.reflect.KParameter;
import kotlin.reflect.full.KCallables;
import kotlin.reflect.jvm.KCallablesJvm;

/** Calls a declaration through kotlin-reflect, with made-up arguments. Its body may throw what it likes. */
final class Calls {
    private static final Continuation<Object> IGNORED = new Continuation<>() {
        @Override
        public CoroutineContext getContext() {
            return EmptyCoroutineContext.INSTANCE;
        }

        @Override
        public void resumeWith(Object result) {}
    };

    private final Log log;
    private final Values values;

    Calls(Log log, Values values) {
        this.log = log;
        this.values = values;
    }

    void make(Term<KCallable<?>> term) {
        KCallable<?> callable = term.value;
        String prelude = term.prelude + term.code + ".isAccessible = true\n";
        List<KParameter> parameters = log.attempt(prelude + term.code + ".parameters", () -> {
            KCallablesJvm.setAccessible(callable, true);
            return callable.getParameters();
        });
        if (parameters == null) {
            return;
        }
        List<Term<Object>> arguments = values.arguments(parameters);
        callBy(prelude, term, parameters, arguments);
        if (arguments.contains(null)) {
            return;
        }
        call(prelude, term, arguments);
        List<Term<Object>> withNulls = new ArrayList<>(arguments);
        parameters.stream().filter(it -> it.getType().isMarkedNullable()).forEach(it -> withNulls.set(it.getIndex(), Values.NULL));
        if (!withNulls.equals(arguments)) {
            call(prelude, term, withNulls);
        }
        if (callable instanceof KMutableProperty) {
            KMutableProperty<?> property = (KMutableProperty<?>) callable;
            arguments.add(values.of(property.getReturnType()));
            if (!arguments.contains(null)) {
                call(prelude, term.as(property, "KMutableProperty<*>").then(property.getSetter(), ".setter"), arguments);
            }
        }
    }

    private void call(String prelude, Term<KCallable<?>> term, List<Term<Object>> arguments) {
        KCallable<?> callable = term.value;
        Object[] given = Values.valuesOf(arguments);
        String list = "(" + Values.codeOf(arguments) + ")";
        if (callable.isSuspend()) {
            attempt(prelude, started(term.code + ".callSuspend" + list), () -> KCallables.callSuspend(callable, given, IGNORED));
            return;
        }
        Object result = attempt(prelude, term.code + ".call" + list, () -> callable.call(given));
        Object classifier = callable.getReturnType().getClassifier();
        if (result != null && classifier instanceof KClass && ((KClass<?>) classifier).isValue()) {
            String condition = term.code + ".returnType.jvmErasure.isInstance(" + term.code + ".call" + list + ")";
            log.require("a call does not box its value class", prelude, condition, () -> ((KClass<?>) classifier).isInstance(result));
        }
    }

    /** Leaves out all that may be left out. */
    private void callBy(String prelude, Term<KCallable<?>> term, List<KParameter> parameters, List<Term<Object>> arguments) {
        Map<KParameter, Object> given = new HashMap<>();
        List<String> pairs = new ArrayList<>();
        for (KParameter parameter : parameters) {
            Term<Object> argument = arguments.get(parameter.getIndex());
            if (parameter.isOptional() || parameter.isVararg()) {
                continue;
            } else if (argument == null) {
                return;
            }
            given.put(parameter, argument.value);
            pairs.add(term.code + ".parameters[" + parameter.getIndex() + "] to " + argument.code);
        }
        if (given.size() == parameters.size()) {
            return;
        }
        String map = "(mapOf(" + String.join(", ", pairs) + "))";
        if (term.value.isSuspend()) {
            attempt(prelude, started(term.code + ".callSuspendBy" + map), () -> KCallables.callSuspendBy(term.value, given, IGNORED));
        } else {
            attempt(prelude, term.code + ".callBy" + map, () -> term.value.callBy(given));
        }
    }

    private Object attempt(String prelude, String code, Callable<?> call) {
        return log.attempt(prelude + "try {\n    " + code + "\n} catch (fromItsBody: InvocationTargetException) {}", call);
    }

    private static String started(String code) {
        return "suspend { " + code + " }.startCoroutine(Continuation(EmptyCoroutineContext) { it.getOrThrow() })";
    }
}
