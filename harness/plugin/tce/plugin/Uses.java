package tce.plugin;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What each name refers to, and what each expression takes from its surroundings. */
final class Uses {
    private final Symbols symbols;
    private final Set<String> calls = new LinkedHashSet<>();
    private final Set<String> mentions = new LinkedHashSet<>();
    private final Set<String> receivers = new LinkedHashSet<>();
    private final Set<String> reified = new LinkedHashSet<>();
    private final List<String> namedArguments = new ArrayList<>();

    Uses(Symbols symbols) {
        this.symbols = symbols;
    }

    Json addTo(Json report) {
        return report.put("uses", Json.array(calls))
                .put("mentions", Json.array(mentions))
                .put("receivers", Json.array(receivers))
                .put("reified", Json.array(reified))
                .put("named_arguments", Json.array(namedArguments));
    }

    void visit(Fir node) {
        if (node.is("FirResolvedTypeRef")) {
            if (!node.fakeKind().contains("Implicit")) {
                mentionType(node, node.cone());
            }
        } else if (node.is("FirResolvedQualifier")) {
            mentionClass(node, node.get("getQualifierSymbol", "getSymbol").get("getFir"));
        } else if (node.is("FirResolvedReifiedParameterReference")) {
            mention(node, "parameter", symbols.parameterId(node.get("getSymbol")));
        } else if (node.is("FirThisReceiverExpression")) {
            if (node.isWritten()) {
                useReceiver(node, node);
            }
        } else if (node.is("FirResolvable")) {
            use(node);
        }
    }

    private void use(Fir node) {
        Fir reference = node.get("getCalleeReference");
        Fir callee = Expressions.callee(node);
        String whole = Json.span(node);
        boolean isBuiltIn = !node.is("FirQualifiedAccessExpression") && !node.is("FirDelegatedConstructorCall")
                && !node.is("FirAnnotationCall");
        if (isBuiltIn || !callee.exists() || whole == null || node.is("FirWhenSubjectExpression")) {
            return;
        }
        if (!node.fakeKind().contains("DelegatedPropertyAccessor") && !reference.is("FirDelegateFieldReference")) {
            useSurroundings(node, callee);
        }
        boolean isSamConstructor = callee.get("getOrigin").is("SamConstructor");
        if (isSamConstructor || callee.is("FirConstructor") && node.is("FirQualifiedAccessExpression")) {
            mentionType(reference, Symbols.typeOf(callee));
        }
        Fir original = Symbols.original(callee);
        if (isSamConstructor || Symbols.isVariable(original) && Symbols.name(original).startsWith("<")) {
            return;
        }
        String key = symbols.key(original);
        boolean isOfRootClass = key.startsWith("kotlin/Any.") || key.startsWith("kotlin/Enum.");
        if (node.is("FirDelegatedConstructorCall") && isOfRootClass) {
            return;
        }
        boolean isNamed = !original.is("FirConstructor") && !node.is("FirImplicitInvokeCall");
        calls.add(Json.object()
                .put("whole", whole)
                .put("span", Json.span(reference))
                .text("name", isNamed ? reference.text("getName") : null)
                .text("key", key)
                .flag("is_function", original.is("FirFunction"))
                .flag("is_field", original.is("FirBackingField"))
                .flag("is_const", original.get("getStatus").flag("isConst"))
                .flag("implies", hasConditionalEffect(original))
                .flag("suspends", !node.is("FirCallableReferenceAccess") && isSuspend(original, key))
                .end());
        addNamedArguments(node, callee, key);
    }

    private static boolean hasConditionalEffect(Fir function) {
        return function.get("getContractDescription").list("getEffects").stream()
                .anyMatch(effect -> !effect.get("getEffect").is("KtCallsEffectDeclaration"));
    }

    private static boolean isSuspend(Fir callee, String key) {
        return callee.get("getStatus").flag("isSuspend") || key.startsWith("kotlin/coroutines/coroutineContext ");
    }

    private void useSurroundings(Fir call, Fir callee) {
        List<Fir> implicit = call.get("getContextArguments", "getContextReceiverArguments").items();
        implicit.add(call.get("getDispatchReceiver"));
        implicit.add(call.get("getExtensionReceiver"));
        // An invoked value of a function type takes its receiver as its first argument.
        implicit.addAll(call.get("getArgumentList").list("getArguments"));
        for (Fir value : implicit) {
            value = value.get("getOriginalExpression").or(value);
            if (!value.isWritten() && (value.is("FirThisReceiverExpression") || value.fakeKind().contains("Context"))) {
                useReceiver(call, value);
            }
        }
        List<Fir> parameters = callee.list("getTypeParameters");
        List<Fir> arguments = call.list("getTypeArguments");
        for (int i = 0; i < Math.min(parameters.size(), arguments.size()); i++) {
            if (parameters.get(i).flag("isReified")) {
                List<Fir> parts = new ArrayList<>();
                Types.collectParts(arguments.get(i).get("getTypeRef").cone(), parts);
                parts.stream().map(Types::parameterSymbol).filter(Fir::exists).map(symbols::parameterId).forEach(
                        id -> reified.add(Json.object().put("span", Json.span(call)).put("parameter", id).end()));
            }
        }
    }

    private void useReceiver(Fir user, Fir receiver) {
        Fir owner = receiver.get("getCalleeReference").get("getBoundSymbol", "getResolvedSymbol").get("getFir");
        owner = owner.is("FirReceiverParameter") || owner.is("FirValueParameter")
                ? owner.get("getContainingDeclarationSymbol").get("getFir").or(owner)
                : owner;
        receivers.add(Json.object().put("span", Json.span(user)).put("owner", Json.span(owner)).end());
    }

    private void addNamedArguments(Fir call, Fir callee, String key) {
        List<Fir> parameters = callee.list("getValueParameters");
        Fir arguments = call.get("getArgumentList");
        for (Fir argument : arguments.get("getOriginalArgumentList").or(arguments).list("getArguments")) {
            if (!argument.is("FirNamedArgumentExpression") || Json.span(argument) == null) {
                continue;
            }
            for (int i = 0; i < parameters.size(); i++) {
                if (Symbols.name(parameters.get(i)).equals(argument.text("getName"))) {
                    namedArguments.add(
                            Json.object().put("span", Json.span(argument)).text("callee", key).put("index", i).end());
                }
            }
        }
    }

    private void mentionType(Fir at, Fir type) {
        List<Fir> parts = new ArrayList<>();
        Types.collectParts(type, parts);
        for (Fir part : parts) {
            if (part.is("ConeTypeParameterType")) {
                mention(at, "parameter", symbols.parameterId(Types.parameterSymbol(part)));
            } else {
                mentionClass(at, symbols.classOf(part));
            }
        }
    }

    private void mentionClass(Fir at, Fir declaration) {
        if (declaration.is("FirClassLikeDeclaration")) {
            mention(at, "class", Json.quote(symbols.className(declaration)));
        }
    }

    private void mention(Fir at, String kind, String id) {
        String span = Json.span(at);
        if (span != null) {
            mentions.add(Json.object().put("span", span).put("of", Json.object().put(kind, id).end()).end());
        }
    }
}
