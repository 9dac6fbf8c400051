package tce.host;

import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticListener;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles the Java files of a program. */
final class Javac {
    private Javac() {}

    /** Adds each error to the reply, and returns the name of a Kotlin exit code. */
    static String compile(List<String> arguments, Reply reply) throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        if (javac == null) {
            reply.addError("", "this Java runtime has no javac");
            return "COMPILATION_ERROR";
        }
        List<String> options = new ArrayList<>();
        List<String> sources = new ArrayList<>();
        for (String argument : arguments) {
            (argument.endsWith(".java") ? sources : options).add(argument);
        }
        DiagnosticListener<JavaFileObject> listener = found -> {
            if (found.getKind() == Diagnostic.Kind.ERROR) {
                reply.addError("JAVAC", found.getMessage(Locale.ROOT), false,
                        found.getSource() == null ? "" : found.getSource().getName(),
                        found.getLineNumber(), found.getColumnNumber());
            }
        };
        try (StandardJavaFileManager files =
                javac.getStandardFileManager(listener, Locale.ROOT, StandardCharsets.UTF_8)) {
            Iterable<? extends JavaFileObject> units = files.getJavaFileObjectsFromStrings(sources);
            boolean accepted = javac.getTask(Writer.nullWriter(), files, listener, options, null, units).call();
            if (!accepted && !reply.hasErrors()) {
                reply.addError("JAVAC", "javac has crashed");
            }
            return accepted ? "OK" : "COMPILATION_ERROR";
        } catch (RuntimeException failure) {
            // A failure of javac is no crash of the Kotlin compiler.
            reply.addError("JAVAC", failure.toString());
            return "COMPILATION_ERROR";
        }
    }
}
