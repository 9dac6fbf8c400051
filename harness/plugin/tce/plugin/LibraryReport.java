package tce.plugin;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jetbrains.kotlin.name.FqName;
import org.jetbrains.kotlin.name.Name;

/** The public standard library, as the JSON of Rust's {@code Declarations}. */
final class LibraryReport {
    private static final List<String> PACKAGES = List.of(
            "kotlin", "kotlin.annotation", "kotlin.collections", "kotlin.comparisons", "kotlin.coroutines",
            "kotlin.enums", "kotlin.experimental", "kotlin.math", "kotlin.properties", "kotlin.ranges",
            "kotlin.reflect", "kotlin.sequences", "kotlin.text");

    private final Symbols symbols;
    private final int[] release;
    private final Declarations declarations;
    private final List<String> classes = new ArrayList<>();
    private final List<String> callables = new ArrayList<>();

    /** Leaves out what is newer than {@code release}, such as 1.4. */
    LibraryReport(Symbols symbols, String release) {
        this.release = Declarations.release(release);
        this.symbols = symbols;
        declarations = new Declarations(symbols, new Types(symbols));
    }

    String toJson() {
        for (String dotted : PACKAGES) {
            FqName name = new FqName(dotted);
            for (String className : names(Fir.of(symbols.provider), "getTopLevelClassifierNamesInPackage", name)) {
                addClass(symbols.classByName(dotted.replace('.', '/') + "/" + className), Fir.NONE, List.of());
            }
            for (String callableName : names(Fir.of(symbols.provider), "getTopLevelCallableNamesInPackage", name)) {
                for (Object symbol : symbols.provider.getTopLevelCallableSymbols(name, Name.identifier(callableName))) {
                    addCallable(Fir.of(symbol).get("getFir"), Fir.NONE, List.of());
                }
            }
        }
        return Json.object().put("classes", Json.array(classes)).put("callables", Json.array(callables)).end();
    }

    /** A provider made of others knows no names if one of them cannot list its own, so ask each. */
    private static SortedSet<String> names(Fir provider, String question, FqName inPackage) {
        SortedSet<String> names = new TreeSet<>();
        Fir answer = provider.get("getSymbolNamesProvider").call(question, inPackage);
        answer.items().forEach(name -> names.add(name.toString()));
        provider.list("getProviders").forEach(part -> names.addAll(names(part, question, inPackage)));
        return names;
    }

    private void addClass(Fir declaration, Fir outer, List<String> outerWarnings) {
        if (declaration.is("FirTypeAlias") && isVisible(declaration)) {
            addPlatformClass(declaration);
        }
        if (!declaration.is("FirRegularClass") || !isVisible(declaration)) {
            return;
        }
        classes.add(declarations.writeClass(declaration, outer, new ArrayList<>(outerWarnings)).end());
        List<String> warnings = declarations.warnings(declaration);
        warnings.addAll(outerWarnings);
        for (Fir member : declaration.list("getDeclarations")) {
            addClass(member, declaration, warnings);
            addCallable(member, declaration, warnings);
        }
    }

    /** A Java class stands under its alias's name, with no members, as Java's are not Kotlin's. */
    private void addPlatformClass(Fir alias) {
        Fir expansion = symbols.expandedClassOf(alias.get("getExpandedTypeRef").cone());
        if (symbols.className(alias).equals(symbols.className(expansion))) {
            classes.add(declarations.writeClass(expansion, Fir.NONE, new ArrayList<>(List.of("Actual"))).end());
        }
    }

    private void addCallable(Fir declaration, Fir owner, List<String> ownerWarnings) {
        if (Declarations.isCallable(declaration) && isVisible(declaration)) {
            callables.add(declarations.writeCallable(declaration, owner, new ArrayList<>(ownerWarnings)).end());
        }
    }

    /** Protected members stay, since a subclass must know what to override and how to construct. */
    private boolean isVisible(Fir declaration) {
        String visibility = Declarations.visibility(declaration);
        return (visibility.equals("Public") || visibility.equals("Protected"))
                && !declarations.isHidden(declaration)
                && Arrays.compare(declarations.since(declaration), release) <= 0;
    }
}
