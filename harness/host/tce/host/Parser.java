package tce.host;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tce.shared.Channel;

/**
 * Parses files with the compiler's light-tree parser and loads no more of the compiler than that.
 * {@code src/compiler/host/parser.rs} is the client, and {@code src/syntax/raw_tree.rs} has the format.
 */
public final class Parser {
    private static final long STACK_BYTES = 64L << 20;
    private static final Set<String> COMMENTS = Set.of("KDoc", "EOL_COMMENT", "BLOCK_COMMENT");

    private final Class<?> tokenType = Reflect.compilerClass("lexer.KtToken");
    private final Class<?> parsing = Reflect.compilerClass("parsing.KotlinParsing");
    private final Class<?> lexer = Reflect.compilerClass("lexer.KotlinLexer");
    private final Class<?> wrapper = Reflect.compilerClass("parsing.SemanticWhitespaceAwarePsiBuilderImpl");
    private final Object definition = create(Reflect.compilerClass("parsing.KotlinParserDefinition"));

    /** The package of IntelliJ's classes differs between distributions. */
    private final Class<?> builderType = wrapper.getConstructors()[0].getParameterTypes()[0];
    private final Object builders = create(intellij("lang.impl.PsiBuilderFactoryImpl"));
    private final Class<?> reference = intellij("openapi.util.Ref");
    private final Method createBuilder = builders.getClass()
            .getMethod("createBuilder", intellij("lang.ParserDefinition"), intellij("lexer.Lexer"), CharSequence.class);
    private final Method createParsing = method(parsing, "createForTopLevelNonLazy");
    private final Method parseFile = method(parsing, "parseFile");
    private final Method getLightTree = method(builderType, "getLightTree");
    private final Method getRoot = method(getLightTree.getReturnType(), "getRoot");
    private final Method getChildren = method(getLightTree.getReturnType(), "getChildren");
    private final Method getTokenType = method(intellij("lang.LighterASTNode"), "getTokenType");
    private final Method getStartOffset = method(intellij("lang.LighterASTNode"), "getStartOffset");
    private final Method getEndOffset = method(intellij("lang.LighterASTNode"), "getEndOffset");
    private final Method dereference = method(reference, "get");

    private Map<String, Integer> kinds;
    private List<Object> nodes;

    private Parser() throws ReflectiveOperationException {}

    public static void main(String[] arguments) {
        new Thread(null, Parser::serve, "main", STACK_BYTES).start();
    }

    private static void serve() {
        try {
            Parser parser = new Parser();
            Channel channel = Channel.open();
            while (true) {
                List<Object> trees = new ArrayList<>();
                for (String file : channel.receive().texts("files")) {
                    trees.add(parser.parse(file));
                }
                channel.send(trees);
            }
        } catch (Throwable broken) {
            broken.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
    }

    /** The tree; {@code null} if the parser itself fails on the text. */
    private Object parse(String text) throws ReflectiveOperationException {
        Object builder = createBuilder.invoke(builders, definition, create(lexer), text);
        kinds = new LinkedHashMap<>();
        nodes = new ArrayList<>();
        try {
            parseFile.invoke(createParsing.invoke(null, wrapper.getConstructor(builderType).newInstance(builder)));
            Object tree = getLightTree.invoke(builder);
            add(tree, getRoot.invoke(tree), 0);
        } catch (InvocationTargetException | StackOverflowError failure) {
            return null;
        }
        return Map.of("kinds", kinds.keySet(), "nodes", nodes);
    }

    private void add(Object tree, Object node, int depth) throws ReflectiveOperationException {
        Object type = getTokenType.invoke(node);
        String kind = type.toString();
        boolean isToken = tokenType.isInstance(type) || kind.equals("WHITE_SPACE") || kind.equals("BAD_CHARACTER");
        if (COMMENTS.contains(kind)) {
            kind = "COMMENT";
            isToken = true;
        } else if (isToken && !kind.equals("IDENTIFIER") || kind.equals("LITERAL_STRING_TEMPLATE_ENTRY")) {
            return;
        }
        nodes.add(kinds.computeIfAbsent(kind, unused -> kinds.size()));
        nodes.addAll(List.of(getStartOffset.invoke(node), getEndOffset.invoke(node), depth));
        if (isToken) {
            return;
        }
        Object into = create(reference);
        int count = (Integer) getChildren.invoke(tree, node, into);
        Object[] children = (Object[]) dereference.invoke(into);
        for (int i = 0; i < count; i++) {
            add(tree, children[i], depth + 1);
        }
    }

    private Class<?> intellij(String name) throws ClassNotFoundException {
        return Class.forName(builderType.getName().replace("lang.PsiBuilder", name));
    }

    private static Object create(Class<?> type) throws ReflectiveOperationException {
        return type.getConstructor().newInstance();
    }

    private static Method method(Class<?> type, String name) throws NoSuchMethodException {
        for (Method method : type.getDeclaredMethods()) {
            if (method.getName().equals(name)) {
                method.setAccessible(true);
                return method;
            }
        }
        throw new NoSuchMethodException(type.getName() + "." + name);
    }
}
