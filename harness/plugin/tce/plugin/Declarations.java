package tce.plugin;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Writes classes and callables as the JSON of Rust's {@code Class} and {@code Callable}. */
final class Declarations {
    /** A getter of the declaration's status, and the modifier that it stands for. */
    private static final String[][] STATUS = {
        {"isOverride", "Override"}, {"isData", "Data"}, {"isInner", "Inner"}, {"isCompanion", "Companion"},
        {"isFun", "FunInterface"}, {"isSuspend", "Suspend"}, {"isOperator", "Operator"}, {"isInfix", "Infix"},
        {"isTailRec", "Tailrec"}, {"isConst", "Const"}, {"isLateInit", "Lateinit"}, {"isStatic", "Static"},
        {"isExpect", "Expect"}, {"isActual", "Actual"}, {"isExternal", "External"}, {"isValue", "Value"},
    };

    private static final Map<String, String> CLASS_KINDS = Map.of(
            "INTERFACE", "Interface", "OBJECT", "Object", "ENUM_CLASS", "Enum", "ANNOTATION_CLASS", "Annotation");

    private final Symbols symbols;
    private final Types types;

    Declarations(Symbols symbols, Types types) {
        this.symbols = symbols;
        this.types = types;
    }

    Json writeClass(Fir declaration, Fir outer, List<String> modifiers) {
        boolean isAnonymous = declaration.is("FirAnonymousObject");
        String kind = CLASS_KINDS.getOrDefault(declaration.text("getClassKind"), "Class");
        addStatus(declaration, modifiers);
        if (declaration.get("getStatus").flag("isInline")) {
            modifiers.add("Value");
        }
        if (annotation(declaration, "kotlin/coroutines/RestrictsSuspension").exists()) {
            modifiers.add("RestrictsSuspension");
        }
        return Json.object()
                .text("id", symbols.className(declaration))
                .text("kind", isAnonymous ? "Anonymous" : kind)
                .text("visibility", visibility(declaration))
                .put("modifiers", Json.array(modifiers, Json::quote))
                .put("type_parameters", typeParameters(declaration))
                .put("supertypes", Json.array(declaration.list("getSuperTypeRefs"), type -> types.write(type.cone())))
                .text("outer", symbols.className(outer));
    }

    Json writeCallable(Fir declaration, Fir owner, List<String> modifiers) {
        Fir getter = declaration.get("getGetter");
        addStatus(declaration, modifiers);
        if (declaration.get("getStatus").flag("isInline") || getter.get("getStatus").flag("isInline")) {
            modifiers.add("Inline");
        }
        if (declaration.get("getDelegate").exists()) {
            modifiers.add("Delegated");
        } else if (getter.exists() && !getter.is("FirDefaultPropertyAccessor")) {
            modifiers.add("Computed");
        }
        if (!declaration.get("getContractDescription").list("getEffects").isEmpty()) {
            modifiers.add("HasContract");
        }
        Fir receiver = Symbols.typeOf(declaration.get("getReceiverParameter"));
        return Json.object()
                .text("package", Symbols.packageOf(declaration))
                .text("owner", symbols.className(owner))
                .text("name", Symbols.name(declaration))
                .put("kind", kind(declaration))
                .text("visibility", visibility(declaration))
                .put("modifiers", Json.array(modifiers, Json::quote))
                .put("type_parameters", declaration.is("FirConstructor") ? "[]" : typeParameters(declaration))
                .put("contexts", Json.array(Symbols.contexts(declaration), it -> types.write(Symbols.typeOf(it))))
                .put("receiver", receiver.exists() ? types.write(receiver) : null)
                .put("parameters", Json.array(declaration.list("getValueParameters"), this::parameter))
                .put("result", types.write(Symbols.typeOf(declaration)));
    }

    static boolean isCallable(Fir declaration) {
        return declaration.is("FirNamedFunction")
                || declaration.is("FirSimpleFunction")
                || declaration.is("FirConstructor")
                || declaration.is("FirEnumEntry")
                || declaration.is("FirProperty") && !Symbols.isVariable(declaration);
    }

    private static String kind(Fir declaration) {
        if (declaration.is("FirConstructor")) {
            return "{\"Constructor\":{\"is_primary\":" + declaration.flag("isPrimary") + "}}";
        }
        if (!declaration.is("FirProperty")) {
            return declaration.is("FirEnumEntry") ? "\"EnumEntry\"" : "\"Function\"";
        }
        Fir setter = declaration.get("getSetter");
        boolean isSettable = !setter.exists() || visibility(setter).equals(visibility(declaration));
        return declaration.flag("isVar") && isSettable ? "\"Var\"" : "\"Val\"";
    }

    private String parameter(Fir parameter) {
        String inlining = parameter.flag("isCrossinline") ? "Crossinline" : "Default";
        return Json.object()
                .text("name", Symbols.name(parameter))
                .put("ty", types.writeElement(parameter, Map.of()))
                .put("has_default", parameter.get("getDefaultValue").exists())
                .put("is_vararg", parameter.flag("isVararg"))
                .text("inlining", parameter.flag("isNoinline") ? "Noinline" : inlining)
                .end();
    }

    private String typeParameters(Fir declaration) {
        return Json.array(declaration.list("getTypeParameters"), reference -> {
            Fir symbol = reference.get("getSymbol");
            Fir parameter = symbol.get("getFir");
            List<Fir> bounds = new ArrayList<>(parameter.list("getBounds"));
            bounds.removeIf(bound -> Types.isMarkedNullable(bound.cone())
                    && "kotlin/Any".equals(symbols.className(symbols.classOf(bound.cone()))));
            return Json.object()
                    .put("id", symbols.parameterId(symbol))
                    .text("variance", Types.variance(parameter.get("getVariance").text("name")))
                    .put("is_reified", parameter.flag("isReified"))
                    .put("bounds", Json.array(bounds, bound -> types.write(bound.cone())))
                    .end();
        });
    }

    static String visibility(Fir declaration) {
        String name = declaration.get("getStatus").get("getVisibility").text("getName");
        if (name.equals("public") || name.equals("internal") || name.equals("local")) {
            return Character.toUpperCase(name.charAt(0)) + name.substring(1);
        }
        return name.startsWith("protected") ? "Protected" : "Private";
    }

    private void addStatus(Fir declaration, List<String> modifiers) {
        Fir status = declaration.get("getStatus");
        String modality = status.text("getModality");
        if (!modality.isEmpty() && !modality.equals("FINAL")) {
            modifiers.add(modality.equals("OPEN") ? "Open" : modality.equals("SEALED") ? "Sealed" : "Abstract");
        }
        for (String[] flag : STATUS) {
            if (status.flag(flag[0])) {
                modifiers.add(flag[1]);
            }
        }
        modifiers.addAll(warnings(declaration));
    }

    /** The modifiers that warn against using a declaration, and so against its members. */
    List<String> warnings(Fir declaration) {
        List<String> warnings = new ArrayList<>();
        for (Fir annotation : declaration.list("getAnnotations")) {
            Fir annotationClass = symbols.expandedClassOf(annotation.get("getAnnotationTypeRef").cone());
            if ("kotlin/Deprecated".equals(symbols.className(annotationClass))) {
                warnings.add("Deprecated");
            } else if (annotation(annotationClass, "kotlin/RequiresOptIn").exists()) {
                warnings.add("NeedsOptIn");
            }
        }
        return warnings;
    }

    /** Whether a deprecation keeps it from being resolved at all. */
    boolean isHidden(Fir declaration) {
        Fir level = argument(annotation(declaration, "kotlin/Deprecated"), "level");
        Fir levelName = level.get("getEnumEntryName").or(level.get("getCalleeReference").get("getName"));
        return levelName.toString().equals("HIDDEN")
                || argument(annotation(declaration, "kotlin/DeprecatedSinceKotlin"), "hiddenSince").exists();
    }

    /** The release that its {@code SinceKotlin} names, as major and minor version; 1.0 without one. */
    int[] since(Fir declaration) {
        Fir version = argument(annotation(declaration, "kotlin/SinceKotlin"), "version").get("getValue");
        return release(version.exists() ? version.toString() : "1.0");
    }

    static int[] release(String dotted) {
        return Arrays.stream(dotted.split("\\.")).limit(2).mapToInt(Integer::parseInt).toArray();
    }

    private Fir annotation(Fir declaration, String className) {
        for (Fir annotation : declaration.list("getAnnotations")) {
            Fir id = annotation.get("getAnnotationTypeRef").cone().get("getLookupTag").get("getClassId");
            if (id.text("asString").equals(className)) {
                return annotation;
            }
        }
        return Fir.NONE;
    }

    private static Fir argument(Fir annotation, String name) {
        for (Map.Entry<?, ?> pair : annotation.get("getArgumentMapping").get("getMapping").entries()) {
            if (pair.getKey().toString().equals(name)) {
                return Fir.of(pair.getValue());
            }
        }
        return Fir.NONE;
    }
}
