package tce.plugin;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kotlin.Unit;
import kotlin.jvm.functions.Function1;
import org.jetbrains.kotlin.fir.FirSession;
import org.jetbrains.kotlin.fir.resolve.ScopeSession;

/** The public class of each Java file beside a Kotlin file, with its methods as Kotlin sees them. */
final class JavaReport {
    private static final Pattern PACKAGE = Pattern.compile("(?m)^\\s*package\\s+([\\w.]+)\\s*;");

    private final Symbols symbols;
    private final FirSession session;
    private final Declarations declarations;

    JavaReport(Symbols symbols, FirSession session) {
        this.symbols = symbols;
        this.session = session;
        declarations = new Declarations(symbols, new Types(symbols));
    }

    String toJson(Path kotlinFile) {
        Path directory = kotlinFile.getParent();
        try (Stream<Path> files = Files.walk(directory)) {
            List<String> reports = new ArrayList<>();
            for (Path file : files.filter(it -> it.toString().endsWith(".java")).sorted().collect(Collectors.toList())) {
                Matcher header = PACKAGE.matcher(Files.readString(file));
                String prefix = header.find() ? header.group(1).replace('.', '/') + "/" : "";
                Fir declaration = symbols.classByName(prefix + file.getFileName().toString().replace(".java", ""));
                if (declaration.is("FirJavaClass") && Declarations.visibility(declaration).equals("Public")) {
                    reports.add(report(directory.relativize(file), declaration));
                }
            }
            return Json.array(reports);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private String report(Path file, Fir declaration) {
        // Only a scope has the members with Kotlin's types.
        Fir provider = declaration.get("getScopeProvider");
        Fir own = provider.call("getUseSiteMemberScope", declaration.value, session, new ScopeSession(), null);
        Fir statics = provider.call("getStaticScope", declaration.value, session, new ScopeSession());
        List<String> callables = new ArrayList<>();
        Function1<Object, Unit> add = symbol -> {
            Fir member = Fir.of(symbol).get("getFir");
            boolean isDeclared = member.get("getOrigin").is("Enhancement")
                    && symbols.ownerOf(member).value == declaration.value;
            if (isDeclared && Declarations.visibility(member).equals("Public")) {
                callables.add(declarations.writeCallable(member, declaration, new ArrayList<>(List.of("Java"))).end());
            }
            return Unit.INSTANCE;
        };
        own.call("processDeclaredConstructors", add);
        for (Fir scope : List.of(own, statics)) {
            scope.list("getCallableNames").forEach(name -> scope.call("processFunctionsByName", name.value, add));
        }
        callables.sort(null);
        return Json.object()
                .text("file", file.toString())
                .put("class", declarations.writeClass(declaration, Fir.NONE, new ArrayList<>(List.of("Java"))).end())
                .put("callables", Json.array(callables))
                .end();
    }
}
