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

    private final Channel channel = Channel.open();
    /** Both are null on a stock compiler. */
    private Coverage coverage;
    private Casualties casualties;

    private Main() throws ReflectiveOperationException, IOException {
        String map = System.getProperty("tce.coverage.map");
        if (map != null) {
            Class<?> probes = Class.forName("tce.probes.Probes");
            coverage = Coverage.open(probes, map);
            casualties = new Casualties(probes, channel);
        }
    }

    public static void main(String[] arguments) {
        Thread server = new Thread(null, Main::serve, "main", STACK_BYTES);
        server.start();
    }

    private static void serve() {
        try {
            Main host = new Main();
            while (true) {
                List<String> request = host.channel.receive();
                host.answer(request.get(0), request.subList(1, request.size()));
            }
        } catch (Throwable broken) {
            try {
                broken.printStackTrace();
            } finally {
                Runtime.getRuntime().halt(1);
            }
        }
    }

    private void answer(String command, List<String> fields) throws ReflectiveOperationException, IOException {
        switch (command) {
            case "compile":
                compile(fields);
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

    /** The fields: compiler class, facts directory, library file, programs to cover and to spare, arguments. */
    private void compile(List<String> fields) throws ReflectiveOperationException {
        setOrClear("tce.facts", fields.get(1));
        setOrClear("tce.library", fields.get(2));
        if (coverage != null) {
            coverage.begin(Integer.parseInt(fields.get(3)));
            casualties.begin(Integer.parseInt(fields.get(4)));
        }
        String exit = Kotlinc.compile(fields.get(0), fields.subList(5, fields.size()), channel);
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
