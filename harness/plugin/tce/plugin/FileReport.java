package tce.plugin;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jetbrains.kotlin.fir.FirElement;
import org.jetbrains.kotlin.fir.visitors.FirVisitor;

/** Walks one file and reports its declarations; {@code src/skeleton/facts.rs} has the schema. */
final class FileReport extends FirVisitor<Void, Void> {
    private final Symbols symbols;
    private final Declarations declarations;
    private final Expressions expressions;
    private final Uses uses;
    private final Fir file;
    private final Set<Object> visited = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<String> classes = new ArrayList<>();
    private final List<String> aliases = new ArrayList<>();
    private final List<String> callables = new ArrayList<>();
    private final List<String> variables = new ArrayList<>();
    private final List<String> lambdas = new ArrayList<>();
    private Fir parent = Fir.NONE;

    FileReport(Symbols symbols, Fir file) {
        this.symbols = symbols;
        this.file = file;
        Types types = new Types(symbols);
        declarations = new Declarations(symbols, types);
        expressions = new Expressions(types);
        uses = new Uses(symbols);
    }

    /** {@code java} is the JSON of the Java classes that the file can use. */
    String toJson(String java) {
        visitElement((FirElement) file.value, null);
        Json report = Json.object()
                .put("syntax", new Syntax(file.get("getSource")).toJson())
                .put("classes", Json.array(classes))
                .put("java", java)
                .put("aliases", Json.array(aliases))
                .put("callables", Json.array(callables))
                .put("variables", Json.array(variables))
                .put("lambdas", Json.array(lambdas));
        return uses.addTo(expressions.addTo(report)).end();
    }

    @Override
    public Void visitElement(FirElement element, Void unused) {
        Fir node = Fir.of(element);
        if (node.is("FirContractDescription") || !visited.add(element)) {
            return null;
        }
        if (node.is("FirDeclaration")) {
            declare(node);
        }
        expressions.visit(node);
        uses.visit(node);
        Fir outer = parent;
        parent = node;
        element.acceptChildren(this, null);
        // The left side of `a += b` is only pointed to.
        Fir target = node.get("getExpressionRef").get("getValue");
        if (target.exists()) {
            visitElement((FirElement) target.value, null);
        }
        parent = outer;
        return null;
    }

    private void declare(Fir node) {
        Fir owner = parent.is("FirClass") ? parent : Fir.NONE;
        String span = Json.span(node);
        if (node.is("FirClass")) {
            classes.add(declarations.writeClass(node, owner, new ArrayList<>()).put("span", span).end());
        } else if (node.is("FirTypeAlias")) {
            aliases.add(Json.object().text("id", symbols.className(node)).put("span", span).end());
        } else if (node.is("FirAnonymousFunction")) {
            addLambda(node, span);
        } else if (Symbols.isVariable(node)) {
            addVariable(node, span);
        } else if (Declarations.isCallable(node)) {
            boolean isSynthetic = !node.isWritten() && !node.fakeKind().endsWith("PropertyFromParameter");
            List<String> modifiers = new ArrayList<>(isSynthetic ? List.of("Synthetic") : List.of());
            Json callable = declarations.writeCallable(node, owner, modifiers).put("span", isSynthetic ? null : span);
            callables.add(Json.object().text("key", symbols.key(node)).put("callable", callable.end()).end());
        }
    }

    private void addVariable(Fir node, String span) {
        String name = Symbols.name(node);
        boolean isIt = node.fakeKind().endsWith("ItLambdaParameter");
        if (span == null || name.startsWith("<") || !node.isWritten() && !isIt) {
            return;
        }
        variables.add(Json.object()
                .text("key", symbols.key(node))
                .text("name", name)
                .put("span", span)
                .put("ty", expressions.typeIndex(Symbols.typeOf(node)))
                .flag("is_it", isIt)
                .flag("is_var", node.is("FirProperty") && node.flag("isVar"))
                .flag("is_lateinit", node.get("getStatus").flag("isLateInit"))
                .flag("is_noinline", node.flag("isNoinline"))
                .flag("is_crossinline", node.flag("isCrossinline"))
                .end());
    }

    private void addLambda(Fir node, String span) {
        if (span == null) {
            return;
        }
        Fir label = node.get("getLabel");
        Fir receiver = Symbols.typeOf(node.get("getReceiverParameter"));
        lambdas.add(Json.object()
                .put("span", span)
                .text("label", label.exists() ? label.text("getName") : null)
                .put("ty", expressions.typeIndex(node.get("getTypeRef").cone()))
                .put("result", expressions.typeIndex(Symbols.typeOf(node)))
                .put("receiver", receiver.exists() ? expressions.typeIndex(receiver) : null)
                .flag("is_inlined", node.text("getInlineStatus").equals("Inline"))
                .end());
    }
}
