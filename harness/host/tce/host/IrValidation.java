package tce.host;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs the compiler's IR validator without letting it fail the compile. */
final class IrValidation {
    private static final int TREE = 0;
    private static final int BUILT_INS = 1;
    private static final int CHECKS = 2;
    private static final int SEVERITY = 4;

    private IrValidation() {}

    /**
     * The file of each error, or null where it has none. The arguments are those that the hook in
     * {@code FileHooks} passes on.
     */
    static List<Object> invalidFiles(Object[] arguments) throws ReflectiveOperationException {
        Class<?> function = Class.forName("kotlin.jvm.functions.Function1");
        Method validate = Arrays.stream(Reflect.compilerClass("ir.validation.IrValidatorKt").getMethods())
                .filter(method -> method.getName().equals("validateIr") && method.getParameterCount() == 4)
                .findFirst()
                .orElseThrow(NoSuchMethodException::new);
        List<Object> files = new ArrayList<>();
        InvocationHandler collect = (proxy, method, error) -> {
            if (String.valueOf(method.invoke(arguments[SEVERITY], error)).equals("ERROR")) {
                files.add(fileOf(error[0]));
            }
            return null;
        };
        Object reporter = Proxy.newProxyInstance(function.getClassLoader(), new Class<?>[] {function}, collect);
        validate.invoke(null, arguments[TREE], arguments[BUILT_INS], arguments[CHECKS], reporter);
        return files;
    }

    /** An error in the shape of the tree has no file, but the way to it leads through one. */
    private static Object fileOf(Object error) throws ReflectiveOperationException {
        Class<?> fileType = Reflect.compilerClass("ir.declarations.IrFile");
        List<?> way = (List<?>) Reflect.get(error, "getParentChain");
        Object file = Reflect.get(error, "getFile");
        return file != null ? file : way.stream().filter(fileType::isInstance).findFirst().orElse(null);
    }
}
