package tce.host;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which program of a batch a file belongs to, by the paths that {@code src/compiler/plan/layout.rs} gives. */
final class Owner {
    static final int LIBRARY = -1;
    /** A file of the harness. */
    static final int SUPPORT = -2;

    private static final Pattern DIRECTORY = Pattern.compile("/tce(?:p(\\d+)|support)/");
    private static final Pattern ENTRY_FILE = Pattern.compile("/tcesupport/entry(\\d+)\\.kt$");

    private Owner() {}

    /** The slot of the program that the file is part of, {@link #SUPPORT} or {@link #LIBRARY}. */
    static int of(Object file) {
        Matcher directory = DIRECTORY.matcher(pathOf(file));
        if (!directory.find()) {
            return LIBRARY;
        }
        return directory.group(1) == null ? SUPPORT : Integer.parseInt(directory.group(1));
    }

    /** As {@link #of}, but the harness's file that calls a program goes with that program. */
    static int servedBy(Object file) {
        Matcher entry = ENTRY_FILE.matcher(pathOf(file));
        return entry.find() ? Integer.parseInt(entry.group(1)) : of(file);
    }

    /** The path of an IrFile, a FirFile, a KtFile or a KtSourceFile. Anything else stands for itself. */
    private static String pathOf(Object file) {
        Object path = Reflect.getIfPresent(Reflect.getIfPresent(file, "getFileEntry"), "getName");
        if (path == null) {
            path = Reflect.getIfPresent(Reflect.getIfPresent(file, "getSourceFile"), "getPath");
        }
        if (path == null) {
            path = Reflect.getIfPresent(file, "getVirtualFilePath");
        }
        if (path == null) {
            path = Reflect.getIfPresent(file, "getPath");
        }
        return path == null && file instanceof String ? (String) file : String.valueOf(path);
    }
}
