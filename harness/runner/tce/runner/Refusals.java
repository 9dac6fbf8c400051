package tce.runner;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.Permission;

/**
 * Notes each access that the kernel is about to refuse, since the program may catch the exception
 * and then fail in any way. It is the kernel that confines the program, not this class.
 */
@SuppressWarnings("removal")
final class Refusals extends SecurityManager {
    private final Path scratch = Path.of("").toAbsolutePath();
    private volatile String noted;

    static Refusals watch() {
        Refusals refusals = new Refusals();
        try {
            System.setSecurityManager(refusals);
        } catch (UnsupportedOperationException sinceJava24) {
            // Then only the exceptions that leave the program tell of a refusal.
        }
        return refusals;
    }

    /** Whether this is how the JDK reports a refusal by the kernel. */
    static boolean isRefusal(Throwable thrown) {
        return thrown instanceof java.nio.file.AccessDeniedException
                || thrown instanceof IOException && thrown.getClass().getClassLoader() == null
                        && String.valueOf(thrown.getMessage()).contains("Permission denied");
    }

    /** What was refused since the last call, or null. */
    String take() {
        String refusal = noted;
        noted = null;
        return refusal;
    }

    @Override
    public void checkPermission(Permission permission) {}

    @Override
    public void checkPermission(Permission permission, Object context) {}

    @Override
    public void checkPackageAccess(String name) {}

    @Override
    public void checkWrite(String file) {
        try {
            if (!scratch.resolve(file).normalize().startsWith(scratch)) {
                noted = "it tried to change " + file;
            }
        } catch (InvalidPathException namesNoFile) {
            // The JDK refuses it for that reason.
        }
    }

    @Override
    public void checkDelete(String file) {
        checkWrite(file);
    }

    @Override
    public void checkConnect(String host, int port) {
        noted = "it tried to reach " + host;
    }

    @Override
    public void checkListen(int port) {
        noted = "it tried to listen on a port";
    }

    /** What the kernel refuses another process cannot be seen from here. */
    @Override
    public void checkExec(String command) {
        noted = "it tried to start " + command;
        throw new SecurityException(noted);
    }
}
