package tce.plugin;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Supplier;
import kotlin.jvm.functions.Function1;
import org.jetbrains.kotlin.compiler.plugin.CompilerPluginRegistrar;
import org.jetbrains.kotlin.config.CompilerConfiguration;
import org.jetbrains.kotlin.diagnostics.DiagnosticReporter;
import org.jetbrains.kotlin.fir.FirSession;
import org.jetbrains.kotlin.fir.analysis.checkers.MppCheckerKind;
import org.jetbrains.kotlin.fir.analysis.checkers.context.CheckerContext;
import org.jetbrains.kotlin.fir.analysis.checkers.declaration.DeclarationCheckers;
import org.jetbrains.kotlin.fir.analysis.checkers.declaration.FirDeclarationChecker;
import org.jetbrains.kotlin.fir.analysis.extensions.FirAdditionalCheckersExtension;
import org.jetbrains.kotlin.fir.declarations.FirFile;
import org.jetbrains.kotlin.fir.extensions.FirExtensionRegistrar;
import org.jetbrains.kotlin.fir.extensions.FirExtensionRegistrarAdapter;

/**
 * Reports what the frontend knows. With the system property {@code tce.facts} it writes {@code
 * SOURCE.facts.json} beside each source file; with {@code tce.library} it writes the standard
 * library's declarations to that file, up to the release that the file is named for, such as {@code
 * 1.4.json}. It never fails or changes a compile.
 */
public final class TypePlugin extends CompilerPluginRegistrar {
    /** The compiler's service loader calls this. */
    public TypePlugin() {}

    /** Abstract from Kotlin 2.3 on. */
    public String getPluginId() {
        return "tce.types";
    }

    @Override
    public boolean getSupportsK2() {
        return true;
    }

    @Override
    public void registerExtensions(ExtensionStorage storage, CompilerConfiguration configuration) {
        Fir.of(storage).call("registerExtension", FirExtensionRegistrarAdapter.Companion, new Registrar());
    }

    private static final class Registrar extends FirExtensionRegistrar {
        @Override
        protected void configurePlugin(ExtensionRegistrarContext context) {
            Function1<FirSession, FirAdditionalCheckersExtension> factory = Checkers::new;
            context.plusAdditionalCheckersExtension(factory);
        }
    }

    private static final class Checkers extends FirAdditionalCheckersExtension {
        private final DeclarationCheckers checkers;

        Checkers(FirSession session) {
            super(session);
            Set<FirDeclarationChecker<FirFile>> reporter = Set.of(new Reporter(session));
            checkers = new DeclarationCheckers() {
                @Override
                public Set<FirDeclarationChecker<FirFile>> getFileCheckers() {
                    return reporter;
                }
            };
        }

        @Override
        public DeclarationCheckers getDeclarationCheckers() {
            return checkers;
        }
    }

    private static final class Reporter extends FirDeclarationChecker<FirFile> {
        private final FirSession session;
        private Symbols symbols;
        private boolean wroteLibrary;

        Reporter(FirSession session) {
            super(MppCheckerKind.Common);
            this.session = session;
        }

        /** The order of parameters before Kotlin 2.2. */
        public void check(FirFile file, CheckerContext context, DiagnosticReporter reporter) {
            check(context, reporter, file);
        }

        public void check(CheckerContext context, DiagnosticReporter reporter, FirFile file) {
            if (System.getProperty("tce.facts") != null && file.getSourceFile() != null) {
                Path path = Path.of(file.getSourceFile().getPath());
                write(path + ".facts.json", () ->
                        new FileReport(symbols(), Fir.of(file)).toJson(new JavaReport(symbols(), session).toJson(path)));
            }
            String library = System.getProperty("tce.library", "");
            if (!library.isEmpty() && !wroteLibrary) {
                wroteLibrary = true;
                String release = Path.of(library).getFileName().toString();
                write(library, () -> new LibraryReport(symbols(), release).toJson());
            }
        }

        private Symbols symbols() {
            if (symbols == null) {
                symbols = new Symbols(session);
            }
            return symbols;
        }

        private static void write(String path, Supplier<String> report) {
            String json;
            try {
                json = report.get();
            } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError failure) {
                json = Json.object().text("failure", describe(failure)).end();
            }
            try {
                Files.write(Path.of(path), json.getBytes(StandardCharsets.UTF_8));
            } catch (IOException | RuntimeException unwritable) {
                // The reader notices the missing file; an exception here would look like a compiler crash.
                System.err.println("tce: cannot write " + path + ": " + unwritable);
            }
        }

        private static String describe(Throwable failure) {
            Throwable root = failure;
            while (root.getCause() != null) {
                root = root.getCause();
            }
            for (StackTraceElement frame : failure.getStackTrace()) {
                if (frame.getClassName().startsWith("tce.") && !frame.getClassName().equals(Fir.class.getName())) {
                    return root + " at " + frame;
                }
            }
            return root.toString();
        }
    }
}
