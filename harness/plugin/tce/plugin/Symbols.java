package tce.plugin;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jetbrains.kotlin.fir.ClassMembersKt;
import org.jetbrains.kotlin.fir.FirSession;
import org.jetbrains.kotlin.fir.declarations.FirCallableDeclaration;
import org.jetbrains.kotlin.fir.resolve.providers.FirSymbolProvider;
import org.jetbrains.kotlin.fir.resolve.providers.FirSymbolProviderKt;
import org.jetbrains.kotlin.name.ClassId;

/** Finds declarations, and names them alike in every module and on every platform. */
final class Symbols {
    /** Precedes a source offset inside a name, so that the reader can find and translate it. */
    private static final String OFFSET = "#\u0001";

    private static final List<String> ALIAS_PACKAGES =
            List.of("kotlin/", "kotlin/collections/", "kotlin/text/", "kotlin/coroutines/cancellation/");

    final FirSymbolProvider provider;
    private final Map<Object, Fir> classes = new HashMap<>();
    private final Map<Object, String> classNames = new HashMap<>();
    private final Map<Object, String> keys = new IdentityHashMap<>();

    Symbols(FirSession session) {
        provider = FirSymbolProviderKt.getSymbolProvider(session);
    }

    Fir classById(Fir id) {
        if (!id.exists()) {
            return Fir.NONE;
        }
        return classes.computeIfAbsent(
                id.value, key -> Fir.of(provider.getClassLikeSymbolByClassId((ClassId) key)).get("getFir"));
    }

    Fir classByName(String id) {
        return classById(Fir.of(ClassId.Companion.fromString(id, false)));
    }

    /** The class or type alias that a type names. */
    Fir classOf(Fir type) {
        Fir tag = type.get("getLookupTag");
        Fir local = tag.get("getSymbol").get("getFir");
        return local.exists() ? local : classById(tag.get("getClassId"));
    }

    /** The class that a type means, through any aliases. */
    Fir expandedClassOf(Fir type) {
        Fir found = classOf(type);
        for (int depth = 0; found.is("FirTypeAlias") && depth < 20; depth++) {
            found = classOf(found.get("getExpandedTypeRef").cone());
        }
        return found;
    }

    /** A class's id; null for no class. */
    String className(Fir declaration) {
        Fir id = declaration.get("getSymbol").get("getClassId");
        if (!id.exists()) {
            return null;
        }
        if (id.flag("isLocal") || declaration.is("FirAnonymousObject")) {
            return "<local>/" + id.text("getShortClassName") + offset(declaration);
        }
        String name = classNames.get(id.value);
        if (name == null) {
            name = portableName(id);
            classNames.put(id.value, name);
        }
        return name;
    }

    /** Other platforms declare the classes for which the JVM has only aliases, such as Exception. */
    private String portableName(Fir id) {
        String name = id.text("asString");
        if (name.startsWith("java/")) {
            for (String prefix : ALIAS_PACKAGES) {
                String alias = prefix + id.text("getShortClassName");
                Fir expansion = classByName(alias).get("getExpandedTypeRef").cone();
                if (id.value.equals(expansion.get("getLookupTag").get("getClassId").value)) {
                    return alias;
                }
            }
        }
        return name;
    }

    /** The class that a callable is a member or a constructor of. */
    Fir ownerOf(Fir callable) {
        if (callable.is("FirConstructor")) {
            return expandedClassOf(callable.get("getReturnTypeRef").cone());
        }
        Fir receiver = callable.get("getDispatchReceiverType");
        return receiver.exists() ? classOf(receiver) : classById(callableId(callable).get("getClassId"));
    }

    /** The callable as it was declared, from one of the copies that resolution makes. */
    static Fir original(Fir callable) {
        for (int depth = 0; callable.is("FirCallableDeclaration") && depth < 100; depth++) {
            FirCallableDeclaration copy = (FirCallableDeclaration) callable.value;
            Fir next = Fir.of(ClassMembersKt.getOriginalForSubstitutionOverrideAttr(copy))
                    .or(Fir.of(ClassMembersKt.getOriginalForIntersectionOverrideAttr(copy)));
            if (!next.exists() && !callable.get("getOrigin").is("Source")) {
                for (Fir attribute : callable.list("getAttributes")) {
                    next = next.or(attribute.get("getOriginal", "getOriginalConstructor"))
                            .or(attribute.get("getWrapped"))
                            .or(attribute.is("FirConstructor") ? attribute : Fir.NONE);
                }
            }
            if (!next.is("FirCallableDeclaration")) {
                break;
            }
            callable = next;
        }
        return callable;
    }

    static boolean isVariable(Fir declaration) {
        return declaration.is("FirValueParameter")
                || declaration.is("FirProperty")
                        && isLocal(declaration)
                        && !declaration.get("getDispatchReceiverType").exists();
    }

    private static boolean isLocal(Fir declaration) {
        return declaration.get("getStatus").get("getVisibility").text("getName").equals("local");
    }

    static String name(Fir declaration) {
        return declaration.is("FirConstructor") ? "<init>" : declaration.text("getName");
    }

    static String packageOf(Fir callable) {
        String name = callableId(callable).get("getPackageName").text("asString");
        return name.equals("<local>") ? "" : name;
    }

    private static Fir callableId(Fir callable) {
        return callable.get("getSymbol").get("getCallableId");
    }

    /** Tells a declaration from all others, overloads too: its path, a space, and the rest. */
    String key(Fir declaration) {
        String key = keys.get(declaration.value);
        if (key == null) {
            key = computeKey(declaration);
            keys.put(declaration.value, key);
        }
        return key;
    }

    private String computeKey(Fir declaration) {
        if (declaration.is("FirClassLikeDeclaration")) {
            return className(declaration);
        }
        if (isVariable(declaration) || isLocal(declaration) && !declaration.is("FirConstructor")) {
            return "<local>/" + name(declaration) + " " + offset(declaration);
        }
        StringBuilder signature = new StringBuilder(declaration.is("FirFunction") ? "f" : "p");
        for (Fir parameter : declaration.list("getTypeParameters")) {
            parameter.list("getBounds").forEach(bound -> sketch(bound.cone(), signature));
        }
        contexts(declaration).forEach(context -> sketch(typeOf(context), signature));
        sketch(typeOf(declaration.get("getReceiverParameter")), signature);
        declaration.list("getValueParameters").forEach(parameter -> sketch(typeOf(parameter), signature));
        return path(declaration) + " " + Integer.toHexString(signature.toString().hashCode());
    }

    private String path(Fir callable) {
        String owner = className(ownerOf(callable));
        if (owner != null) {
            return owner + "." + name(callable);
        }
        String dotted = packageOf(callable);
        return (dotted.isEmpty() ? "" : dotted.replace('.', '/') + "/") + name(callable);
    }

    /** Leaves packages out, since a batch changes them. */
    private void sketch(Fir type, StringBuilder signature) {
        type = type.get("getLowerBound").or(type);
        type = type.get("getOriginal").or(type);
        Fir named = expandedClassOf(type).get("getSymbol").get("getClassId").get("getRelativeClassName");
        signature.append(named.or(type.get("getLookupTag").get("getName")));
        signature.append(Types.isMarkedNullable(type) ? "?<" : "<");
        if (!classOf(type).is("FirTypeAlias")) {
            type.list("getTypeArguments").forEach(argument -> sketch(argument.get("getType"), signature));
        }
        signature.append('>');
    }

    static List<Fir> contexts(Fir callable) {
        return callable.get("getContextParameters", "getContextReceivers").items();
    }

    /** The type of a variable, a receiver or a function's result. */
    static Fir typeOf(Fir declaration) {
        return declaration.get("getReturnTypeRef", "getTypeRef").cone();
    }

    String parameterId(Fir parameterSymbol) {
        Fir owner = original(parameterSymbol.get("getContainingDeclarationSymbol").get("getFir"));
        return Json.object()
                .text("owner", owner.exists() ? key(owner) : "")
                .text("name", parameterSymbol.text("getName"))
                .end();
    }

    private static String offset(Fir declaration) {
        return OFFSET + Math.max(0, declaration.get("getSource").number("getStartOffset"));
    }
}
