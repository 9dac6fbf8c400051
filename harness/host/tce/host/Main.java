package tce.host;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.zip.ZipFile;
import tce.shared.Channel;
import tce.shared.Request;

/** Serves compile requests until its socket closes. {@code src/compiler/host/messages.rs} has the messages. */
public final class Main {
    private static final long STACK_BYTES = 8L << 20;

    private final Channel channel = Channel.open();
    /** Both are null on a stock compiler. */
    private Coverage coverage;
    private Dropouts dropouts;

    private Main() throws ReflectiveOperationException, IOException {
        String map = System.getProperty("tce.coverage.map");
        if (map != null) {
            Class<?> probes = Class.forName("tce.probes.Probes");
            coverage = Coverage.open(probes, map);
            dropouts = new Dropouts(probes);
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
                host.channel.send(host.answer(host.channel.receive()));
            }
        } catch (Throwable broken) {
            try {
                broken.printStackTrace();
            } finally {
                Runtime.getRuntime().halt(1);
            }
        }
    }

    private Object answer(Request request) throws ReflectiveOperationException, IOException {
        Reply reply = new Reply();
        switch (request.text("command")) {
            case "kotlinc":
                return compile(request, reply);
            case "javac":
                return reply.end(Javac.compile(request.texts("arguments"), reply), Owner.LIBRARY);
            case "describe":
                return Capabilities.describe(request.texts("compilers"));
            case "extract":
                try (ZipFile jar = new ZipFile(request.text("jar"));
                        InputStream entry = jar.getInputStream(jar.getEntry(request.text("entry")))) {
                    Files.copy(entry, Path.of(request.text("to")), StandardCopyOption.REPLACE_EXISTING);
                }
                return null;
            default:
                throw new IllegalArgumentException("unknown request " + request.text("command"));
        }
    }

    private Object compile(Request request, Reply reply) throws ReflectiveOperationException {
        setOrClear("tce.facts", request.text("facts"));
        setOrClear("tce.library", request.text("library"));
        if (coverage != null) {
            coverage.begin(request.number("covered"));
            dropouts.begin(request.number("droppable"), reply);
        }
        String exit = Kotlinc.compile(request.text("compiler"), request.texts("arguments"), reply);
        return reply.end(exit, coverage == null ? Owner.LIBRARY : coverage.end());
    }

    private static void setOrClear(String property, String value) {
        if (value == null) {
            System.clearProperty(property);
        } else {
            System.setProperty(property, value);
        }
    }
}
