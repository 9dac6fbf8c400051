package tce.host;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.zip.ZipFile;
import tce.shared.Channel;

/** Serves compile requests until its socket closes. {@code src/compiler/host.rs} is the client. */
public final class Main {
    private static final long STACK_BYTES = 8L << 20;

    private Main() {}

    public static void main(String[] arguments) {
        Thread server = new Thread(null, Main::serve, "main", STACK_BYTES);
        server.start();
    }

    private static void serve() {
        try {
            Coverage coverage = Coverage.ifInstrumented();
            Channel channel = Channel.open();
            while (true) {
                List<String> request = channel.receive();
                answer(request.get(0), request.subList(1, request.size()), channel, coverage);
            }
        } catch (Throwable broken) {
            try {
                broken.printStackTrace();
            } finally {
                Runtime.getRuntime().halt(1);
            }
        }
    }

    private static void answer(String command, List<String> fields, Channel channel, Coverage coverage)
            throws ReflectiveOperationException, IOException {
        switch (command) {
            case "compile":
                compile(fields, channel, coverage);
                break;
            case "javac":
                channel.send("done", Javac.compile(fields, channel), "");
                break;
            case "describe":
                Capabilities.describe(fields, channel);
                channel.send("done");
                break;
            case "extract":
                try (ZipFile jar = new ZipFile(fields.get(0));
                        InputStream entry = jar.getInputStream(jar.getEntry(fields.get(1)))) {
                    Files.copy(entry, Path.of(fields.get(2)), StandardCopyOption.REPLACE_EXISTING);
                }
                channel.send("done");
                break;
            default:
                throw new IllegalArgumentException("unknown request " + command);
        }
    }

    /** The fields: compiler class, facts directory, library file, programs to cover, arguments. */
    private static void compile(List<String> fields, Channel channel, Coverage coverage)
            throws ReflectiveOperationException {
        setOrClear("tce.facts", fields.get(1));
        setOrClear("tce.library", fields.get(2));
        if (coverage != null) {
            coverage.begin(Integer.parseInt(fields.get(3)));
        }
        String exit = Kotlinc.compile(fields.get(0), fields.subList(4, fields.size()), channel);
        channel.send("done", exit, coverage == null ? "" : Integer.toString(coverage.end()));
    }

    private static void setOrClear(String property, String value) {
        if (value.isEmpty()) {
            System.clearProperty(property);
        } else {
            System.setProperty(property, value);
        }
    }
}
