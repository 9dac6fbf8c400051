package tce.plugin;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Writes the compiler's types as the JSON of Rust's {@code Type}. */
final class Types {
    /** The JSON reader gives up on deeper nesting. */
    private static final int MAX_DEPTH = 16;

    private static final Pattern FUNCTION = Pattern.compile("kotlin/(coroutines/Suspend)?Function\\d+");
    private static final Type UNKNOWN = new Type("\"Unknown\"", "Plain");

    static final class Type {
        private final String shape;
        private final String nullability;

        private Type(String shape, String nullability) {
            this.shape = shape;
            this.nullability = nullability;
        }

        private Type with(String other) {
            return new Type(shape, other);
        }

        @Override
        public String toString() {
            return "{\"shape\":" + shape + ",\"nullability\":\"" + nullability + "\"}";
        }
    }

    private final Symbols symbols;

    Types(Symbols symbols) {
        this.symbols = symbols;
    }

    String write(Fir type) {
        return write(type, Map.of());
    }

    /** Writes a type with type parameters, by their symbols, replaced. */
    String write(Fir type, Map<Object, Type> substitution) {
        return convert(type, substitution, 0).toString();
    }

    /**
     * Writes the type of a value. What a projection hides, as in an element of a vararg, is known by
     * its upper bound.
     */
    String writeApproximated(Fir type) {
        if (type.is("ConeCapturedType")) {
            List<Fir> bounds = type.get("getConstructor").list("getSupertypes");
            bounds.sort(Comparator.comparing(bound -> "kotlin/Any".equals(symbols.className(symbols.classOf(bound)))));
            Type bound = bounds.isEmpty() ? UNKNOWN : convert(bounds.get(0));
            return (isMarkedNullable(type) ? bound.with("Nullable") : bound).toString();
        }
        return write(type);
    }

    Type convert(Fir type) {
        return convert(type, Map.of(), 0);
    }

    static boolean isMarkedNullable(Fir type) {
        return type.flag("isMarkedNullable") || type.text("getNullability").equals("NULLABLE");
    }

    static Fir parameterSymbol(Fir type) {
        return type.is("ConeTypeParameterType") ? type.get("getLookupTag").get("getTypeParameterSymbol") : Fir.NONE;
    }

    private Type convert(Fir type, Map<Object, Type> substitution, int depth) {
        if (depth > MAX_DEPTH || type.is("ConeErrorType") || type.is("ConeDynamicType")) {
            return UNKNOWN;
        }
        if (type.is("ConeFlexibleType")) {
            Type lower = convert(type.get("getLowerBound"), substitution, depth);
            boolean mayBeNull = isMarkedNullable(type.get("getUpperBound"));
            return mayBeNull && !lower.nullability.equals("Nullable") ? lower.with("Platform") : lower;
        }
        if (type.is("ConeDefinitelyNotNullType")) {
            Type original = convert(type.get("getOriginal"), substitution, depth);
            return original.with(original.shape.startsWith("{\"Parameter\"") ? "DefinitelyNotNull" : "Plain");
        }
        Type converted = UNKNOWN;
        if (type.is("ConeIntersectionType")) {
            String parts = Json.array(
                    type.list("getIntersectedTypes"), part -> convert(part, substitution, depth + 1).toString());
            converted = plain("Intersection", parts);
        } else if (type.is("ConeTypeParameterType")) {
            Fir symbol = parameterSymbol(type);
            Type argument = substitution.get(symbol.value);
            converted = argument != null ? argument : plain("Parameter", symbols.parameterId(symbol));
        } else if (type.is("ConeClassLikeType")) {
            converted = convertClass(type, substitution, depth + 1);
        }
        return isMarkedNullable(type) ? converted.with("Nullable") : converted;
    }

    private Type convertClass(Fir type, Map<Object, Type> substitution, int depth) {
        Fir declaration = symbols.classOf(type);
        List<Fir> projections = type.list("getTypeArguments");
        List<Type> arguments = new ArrayList<>();
        for (Fir projection : projections) {
            Fir argument = projection.get("getType");
            arguments.add(argument.exists() ? convert(argument, substitution, depth) : null);
        }
        if (declaration.is("FirTypeAlias")) {
            return expand(declaration, arguments, depth);
        }
        String name = symbols.className(declaration);
        if (name == null) {
            return UNKNOWN;
        }
        if (!arguments.isEmpty() && !arguments.contains(null) && FUNCTION.matcher(name).matches()) {
            return function(type, name.contains("Suspend"), arguments);
        }
        List<String> written = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            String variance = Json.quote(variance(projections.get(i).text("getKind")));
            Type argument = arguments.get(i);
            written.add(argument == null ? "\"Star\"" : "{\"Type\":[" + variance + "," + argument + "]}");
        }
        return plain("Class", Json.object().text("id", name).put("arguments", Json.array(written)).end());
    }

    private Type expand(Fir alias, List<Type> arguments, int depth) {
        Map<Object, Type> substitution = new HashMap<>();
        List<Fir> parameters = alias.list("getTypeParameters");
        for (int i = 0; i < parameters.size(); i++) {
            Type argument = i < arguments.size() ? arguments.get(i) : null;
            substitution.put(parameters.get(i).get("getSymbol").value, argument == null ? UNKNOWN : argument);
        }
        return convert(alias.get("getExpandedTypeRef").cone(), substitution, depth);
    }

    private static Type function(Fir type, boolean isSuspend, List<Type> arguments) {
        int contexts = 0;
        int receivers = 0;
        for (Fir attribute : type.list("getAttributes")) {
            if (attribute.is("ExtensionFunctionType")) {
                receivers = 1;
            } else if (attribute.is("ContextFunctionTypeParams")) {
                contexts = (Integer) attribute.get("getContextParameterNumber", "getContextReceiverNumber").value;
            }
        }
        int last = arguments.size() - 1;
        if (contexts + receivers > last) {
            return UNKNOWN;
        }
        return plain("Function", Json.object()
                .put("is_suspend", isSuspend)
                .put("contexts", Json.array(arguments.subList(0, contexts), Type::toString))
                .put("receiver", receivers == 0 ? null : arguments.get(contexts))
                .put("parameters", Json.array(arguments.subList(contexts + receivers, last), Type::toString))
                .put("result", arguments.get(last))
                .end());
    }

    /** The type of one argument of a parameter. */
    String writeElement(Fir parameter, Map<Object, Type> substitution) {
        Fir type = Symbols.typeOf(parameter);
        if (!parameter.flag("isVararg")) {
            return write(type, substitution);
        }
        type = type.get("getLowerBound").or(type);
        List<Fir> arguments = type.list("getTypeArguments");
        if (!arguments.isEmpty()) {
            return write(arguments.get(0).get("getType"), substitution);
        }
        String element = String.valueOf(symbols.className(symbols.classOf(type))).replace("Array", "");
        return plain("Class", Json.object().text("id", element).put("arguments", "[]").end()).toString();
    }

    /** From the name of a projection's kind or of a parameter's variance. */
    static String variance(String name) {
        if (name.equals("IN") || name.equals("IN_VARIANCE")) {
            return "In";
        }
        return name.startsWith("OUT") ? "Out" : "Invariant";
    }

    private static Type plain(String variant, String json) {
        return new Type("{\"" + variant + "\":" + json + "}", "Plain");
    }

    /** Adds a type and every type inside it to {@code parts}, the aliases that were written too. */
    static void collectParts(Fir type, List<Fir> parts) {
        if (!type.exists() || parts.size() > 1000) {
            return;
        }
        if (type.is("ConeFlexibleType") || type.is("ConeDefinitelyNotNullType")) {
            collectParts(type.get("getLowerBound", "getOriginal"), parts);
            return;
        }
        for (Fir attribute : type.list("getAttributes")) {
            if (attribute.is("AbbreviatedTypeAttribute")) {
                collectParts(attribute.get("getConeType"), parts);
            }
        }
        parts.add(type);
        type.list("getTypeArguments").forEach(argument -> collectParts(argument.get("getType"), parts));
    }
}
