package tce.plugin;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The type that each expression has, and the type that a call or an assignment asks of it. */
final class Expressions {
    private final Types types;
    private final Map<String, Integer> table = new LinkedHashMap<>();
    private final List<String> typed = new ArrayList<>();
    private final List<String> smartCasts = new ArrayList<>();
    private final List<String> expectations = new ArrayList<>();
    private final List<String> conversions = new ArrayList<>();
    private final List<String> widenings = new ArrayList<>();

    Expressions(Types types) {
        this.types = types;
    }

    Json addTo(Json report) {
        return report.put("types", Json.array(table.keySet()))
                .put("expressions", Json.array(typed))
                .put("smart_casts", Json.array(smartCasts))
                .put("expectations", Json.array(expectations))
                .put("conversions", Json.array(conversions))
                .put("widenings", Json.array(widenings));
    }

    int typeIndex(Fir type) {
        return index(types.write(type));
    }

    private int index(String type) {
        return table.computeIfAbsent(type, unused -> table.size());
    }

    void visit(Fir node) {
        if (node.is("FirVariableAssignment") && node.isWritten()) {
            Fir target = node.get("getLValue");
            expect(node.get("getRValue"), types.write(typeOf(target.get("getOriginalExpression").or(target))));
        }
        if (node.is("FirCall")) {
            expectArguments(node);
        }
        if (!node.is("FirExpression")) {
            return;
        }
        String span = Json.span(node);
        if (span == null || !typeOf(node).exists()) {
            return;
        }
        String fakeKind = node.fakeKind();
        if (node.is("FirSmartCastExpression")) {
            addSmartCast(node, span);
        } else if (isConversion(node)) {
            conversions.add(span);
        } else if (fakeKind.endsWith("IntToLongConversion")) {
            widenings.add(Json.object().put("span", span).put("ty", typeIndex(typeOf(node))).end());
        } else if (standsForItsText(node, fakeKind)) {
            typed.add(Json.object()
                    .put("span", span)
                    .put("ty", index(types.writeApproximated(typeOf(node))))
                    .flag("is_desugared", !fakeKind.isEmpty())
                    .flag("is_qualifier", node.is("FirResolvedQualifier"))
                    .flag("is_inferred", node.is("FirQualifiedAccessExpression")
                            && mentions(Symbols.typeOf(callee(node)), inferredParameters(node)))
                    .flag("is_exhaustive", isExhaustive(node.get("getExhaustivenessStatus")))
                    .end());
        }
    }

    private static Fir typeOf(Fir expression) {
        return expression.get("getConeTypeOrNull");
    }

    static Fir callee(Fir call) {
        return call.get("getCalleeReference").get("getResolvedSymbol").get("getFir");
    }

    private static boolean isConversion(Fir node) {
        return node.is("FirSamConversionExpression") || node.is("FirFunctionTypeConversionExpression");
    }

    private static boolean isExhaustive(Fir status) {
        return status.exists() && !status.is("NotExhaustive");
    }

    /** Many elements borrow the range of an expression without being that expression. */
    private static boolean standsForItsText(Fir node, String fakeKind) {
        if (node.is("FirWrappedArgumentExpression")
                || node.is("FirVarargArgumentsExpression")
                || node.is("FirResolvedReifiedParameterReference")
                || node.is("FirAnnotation")) {
            return false;
        }
        String syntax = node.get("getSource").text("getElementType");
        if (syntax.startsWith("WHEN_CONDITION") || syntax.equals("BLOCK") || syntax.equals("PROPERTY_DELEGATE")) {
            return false;
        }
        return fakeKind.isEmpty()
                || fakeKind.contains("ImplicitInvoke") && node.is("FirPropertyAccessExpression")
                || fakeKind.contains("Desugared") && !fakeKind.contains("ForLoop") && !fakeKind.contains("Component");
    }

    private void addSmartCast(Fir node, String span) {
        int type = typeIndex(typeOf(node));
        Fir original = node.get("getOriginalExpression");
        // A value may also be known not to be some enum entry, which makes a `when` exhaustive.
        boolean narrows = type != typeIndex(typeOf(original)) || !node.list("getLowerTypesFromSmartCast").isEmpty();
        if (node.flag("isStable") && narrows && !original.is("FirWhenSubjectExpression")) {
            boolean isImplicit = original.get("getCalleeReference").flag("isImplicit") || original.flag("isImplicit");
            smartCasts.add(Json.object().put("span", span).put("ty", type).flag("is_implicit_this", isImplicit).end());
        }
    }

    private void expectArguments(Fir call) {
        Set<Object> inferred = inferredParameters(call);
        Map<Object, Types.Type> substitution = new HashMap<>();
        List<Fir> parameters = callee(call).list("getTypeParameters");
        List<Fir> arguments = call.list("getTypeArguments");
        for (int i = 0; i < Math.min(parameters.size(), arguments.size()); i++) {
            Fir argument = arguments.get(i).get("getTypeRef").cone();
            substitution.put(parameters.get(i).get("getSymbol").value, types.convert(argument));
        }
        for (Map.Entry<?, ?> pair : call.get("getArgumentList").get("getMapping").entries()) {
            Fir argument = Fir.of(pair.getKey());
            Fir parameter = Fir.of(pair.getValue());
            if (mentions(Symbols.typeOf(parameter), inferred)) {
                continue;
            }
            String type = types.writeElement(parameter, substitution);
            boolean isVararg = argument.is("FirVarargArgumentsExpression");
            for (Fir element : isVararg ? argument.list("getArguments") : List.of(argument)) {
                boolean isWholeArray = parameter.flag("isVararg") && element.is("FirWrappedArgumentExpression");
                if (!isWholeArray) {
                    expect(element, type);
                }
            }
        }
    }

    private void expect(Fir value, String type) {
        while (value.is("FirWrappedArgumentExpression") || isConversion(value)) {
            value = value.get("getExpression");
        }
        String span = Json.span(value);
        if (span != null) {
            expectations.add(Json.object().put("span", span).put("ty", index(type)).end());
        }
    }

    /** The symbols of the callee's type parameters whose arguments are not written. */
    private static Set<Object> inferredParameters(Fir call) {
        Set<Object> inferred = new HashSet<>();
        List<Fir> parameters = callee(call).list("getTypeParameters");
        List<Fir> arguments = call.list("getTypeArguments");
        // A supertype's constructor comes with the supertype's arguments put in.
        for (int i = 0; i < parameters.size() && !call.is("FirDelegatedConstructorCall"); i++) {
            if (i >= arguments.size() || !arguments.get(i).isWritten()) {
                inferred.add(parameters.get(i).get("getSymbol").value);
            }
        }
        return inferred;
    }

    private static boolean mentions(Fir type, Set<Object> parameterSymbols) {
        if (parameterSymbols.isEmpty()) {
            return false;
        }
        List<Fir> parts = new ArrayList<>();
        Types.collectParts(type, parts);
        return parts.stream().anyMatch(part -> parameterSymbols.contains(Types.parameterSymbol(part).value));
    }
}
