package tce.instrumenter;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * Copies a compiler's jar with a probe in every basic block. Arguments: the jar, the copy, and the
 * class and line tables to write. Prints the number of probes.
 */
public final class Main {
    private static final String COMPILER = "org/jetbrains/kotlin/";
    /** Libraries that the compiler's build moves under its own package. */
    private static final List<String> SHADED =
            List.of("com/", "it/", "io/", "org/", "net/", "one/", "javax/", "kotlinx/", "protobuf/");

    private Main() {}

    public static void main(String[] arguments) throws IOException {
        Instrumenter instrumenter = new Instrumenter();
        StringBuilder table = new StringBuilder();
        try (ZipFile jar = new ZipFile(arguments[0]);
                ZipOutputStream copy =
                        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(Path.of(arguments[1]))))) {
            copy.setLevel(Deflater.BEST_SPEED);
            // In name order, so that a package's probes are neighbours.
            List<? extends ZipEntry> entries = Collections.list(jar.entries());
            entries.sort(Comparator.comparing(ZipEntry::getName));
            Set<String> copied = new HashSet<>();
            for (ZipEntry entry : entries) {
                String name = entry.getName();
                if (isSignature(name) || !copied.add(name)) {
                    continue;
                }
                byte[] bytes;
                try (InputStream in = jar.getInputStream(entry)) {
                    bytes = in.readAllBytes();
                }
                if (isCompilerClass(name)) {
                    int first = instrumenter.probeCount();
                    bytes = instrumenter.instrument(bytes);
                    if (instrumenter.probeCount() > first) {
                        String dotted = name.substring(0, name.lastIndexOf('.')).replace('/', '.');
                        table.append(first).append('\t').append(dotted).append('\n');
                    }
                }
                add(copy, name, bytes);
            }
            add(copy, ProbesClass.NAME + ".class", ProbesClass.generate(instrumenter.probeCount()));
        }
        Files.writeString(Path.of(arguments[2]), table);
        Files.writeString(Path.of(arguments[3]), instrumenter.lineTables());
        System.out.println(instrumenter.probeCount());
    }

    private static void add(ZipOutputStream jar, String name, byte[] bytes) throws IOException {
        jar.putNextEntry(new ZipEntry(name));
        jar.write(bytes);
        jar.closeEntry();
    }

    private static boolean isSignature(String name) {
        return name.startsWith("META-INF/") && name.matches(".*\\.(SF|RSA|DSA|EC)");
    }

    private static boolean isCompilerClass(String name) {
        return name.startsWith(COMPILER)
                && name.endsWith(".class")
                && SHADED.stream().noneMatch(library -> name.startsWith(library, COMPILER.length()));
    }
}
