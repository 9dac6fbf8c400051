package tce.host;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One call of a command-line compiler. It is also that call's {@code MessageCollector}. */
final class Kotlinc implements InvocationHandler {
    /** How the compiler puts the name of a diagnostic before its text. */
    private static final Pattern NAME = Pattern.compile("\\[([A-Z0-9_]+)\\] ");

    private final Reply reply;
    private boolean hasErrors;

    private Kotlinc(Reply reply) {
        this.reply = reply;
    }

    /** Adds each error to the reply, and returns the name of the exit code. */
    static String compile(String compilerClass, List<String> arguments, Reply reply)
            throws ReflectiveOperationException {
        Object compiler = Reflect.compilerClass(compilerClass).getConstructor().newInstance();
        Class<?> collectorType = Reflect.compilerClass("cli.common.messages.MessageCollector");
        Class<?> servicesType = Reflect.compilerClass("config.Services");
        Object parsed = Reflect.get(compiler, "createArguments");
        try {
            method(compiler, "parseArguments", String[].class, 2)
                    .invoke(compiler, arguments.toArray(new String[0]), parsed);
        } catch (InvocationTargetException refused) {
            reply.addError("", String.valueOf(refused.getCause().getMessage()));
            return "COMPILATION_ERROR";
        }
        Object collector = Proxy.newProxyInstance(
                collectorType.getClassLoader(), new Class<?>[] {collectorType}, new Kotlinc(reply));
        try {
            return method(compiler, "exec", collectorType, 3)
                    .invoke(compiler, collector, servicesType.getField("EMPTY").get(null), parsed)
                    .toString();
        } catch (InvocationTargetException thrown) {
            reply.setThrown(thrown.getCause());
            return "INTERNAL_ERROR";
        }
    }

    /** Finds a method by the first of its parameters: the bound of the last varies by release. */
    private static Method method(Object compiler, String name, Class<?> first, int count)
            throws NoSuchMethodException {
        for (Method method : compiler.getClass().getMethods()) {
            if (method.getName().equals(name)
                    && method.getParameterCount() == count
                    && method.getParameterTypes()[0] == first) {
                return method;
            }
        }
        throw new NoSuchMethodException(name);
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) {
        switch (method.getName()) {
            case "report":
                report(arguments[0].toString(), (String) arguments[1], arguments[2]);
                return null;
            case "hasErrors":
                return hasErrors;
            case "equals":
                return proxy == arguments[0];
            case "hashCode":
                return hashCode();
            case "toString":
                return toString();
            default:
                return null;
        }
    }

    private void report(String severity, String text, Object location) {
        boolean isError = severity.equals("ERROR") || severity.equals("EXCEPTION");
        if (!isError && !severity.endsWith("WARNING")) {
            return;
        }
        Matcher prefix = NAME.matcher(text);
        boolean isNamed = prefix.lookingAt();
        String name = isNamed ? prefix.group(1) : "";
        String message = isNamed ? text.substring(prefix.end()) : text;
        String path = Objects.toString(Reflect.getIfPresent(location, "getPath"), "");
        int line = number(location, "getLine");
        int column = number(location, "getColumn");
        if (isError) {
            hasErrors = true;
            reply.addError(name, message, severity.equals("EXCEPTION"), path, line, column);
        } else {
            reply.addWarning(name, message, path, line, column);
        }
    }

    private static int number(Object location, String getter) {
        return (Integer) Objects.requireNonNullElse(Reflect.getIfPresent(location, getter), 0);
    }
}
