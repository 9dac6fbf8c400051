package tce.plugin;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The parser's tree of a file: four numbers a node (kind, start, end, depth), parents first. */
final class Syntax {
    private static final Set<String> COMMENTS = Set.of("KDoc", "EOL_COMMENT", "BLOCK_COMMENT");

    private final Map<String, Integer> kinds = new LinkedHashMap<>();
    private final StringBuilder nodes = new StringBuilder();
    private final Fir tree;
    private final Method children;

    Syntax(Fir source) {
        tree = source.get("getTreeStructure");
        children = tree.method("getChildren", 2);
        add(source.get("getLighterASTNode"), 0);
    }

    String toJson() {
        return Json.object()
                .put("kinds", Json.array(new ArrayList<>(kinds.keySet()), Json::quote))
                .put("nodes", "[" + nodes + "]")
                .end();
    }

    private void add(Fir node, int depth) {
        String kind = node.text("getTokenType");
        boolean isToken = node.get("getTokenType").is("KtToken") || kind.equals("WHITE_SPACE");
        if (COMMENTS.contains(kind)) {
            kind = "COMMENT";
            isToken = true;
        } else if (isToken && !kind.equals("IDENTIFIER") || kind.equals("LITERAL_STRING_TEMPLATE_ENTRY")) {
            return;
        }
        nodes.append(depth == 0 ? "" : ",").append(kinds.computeIfAbsent(kind, unused -> kinds.size()));
        nodes.append(',').append(node.number("getStartOffset")).append(',').append(node.number("getEndOffset"));
        nodes.append(',').append(depth);
        if (isToken) {
            return;
        }
        Fir into = newReference();
        int count = (Integer) tree.invoke(children, node.value, into.value).value;
        Object[] found = (Object[]) into.get("get").value;
        for (int i = 0; i < count; i++) {
            add(Fir.of(found[i]), depth + 1);
        }
    }

    /** IntelliJ's {@code Ref}, whose package differs between distributions. */
    private Fir newReference() {
        try {
            return Fir.of(children.getParameterTypes()[1].getConstructor().newInstance());
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
