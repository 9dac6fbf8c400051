package tce.host;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Gives each program of a batch its own probes. The compiler works file by file, so whatever runs
 * after it has entered a file belongs to the program of that file.
 */
final class Coverage implements Consumer<Object> {
    /** The directories that {@code src/compiler/plan.rs} puts sources in. */
    private static final Pattern OWNER = Pattern.compile("/tce(?:p(\\d+)|support)/");
    /** A library's file: it is entered on behalf of the program before it. */
    private static final int LIBRARY = -1;
    /** A file of the harness, whose probes are nobody's. */
    private static final int SUPPORT = -2;
    /** Gathers the low bits of eight bytes in the top byte of a product. */
    private static final long GATHER = 0x0102040810204080L;

    private final Field current;
    private final LongBuffer map;
    private final int words;
    private final byte[] beforeAnyFile;
    private final byte[] discarded;
    private final List<byte[]> hits = new ArrayList<>();
    private final Map<Object, Integer> owners = new IdentityHashMap<>();
    private Object lastFile;
    private int lastProgram;
    private int programs;

    private Coverage(Field current, LongBuffer map, int words) {
        this.current = current;
        this.map = map;
        this.words = words;
        beforeAnyFile = new byte[words * Long.SIZE];
        discarded = new byte[words * Long.SIZE];
    }

    /** Null on a stock compiler. */
    static Coverage ifInstrumented() throws ReflectiveOperationException, IOException {
        String path = System.getProperty("tce.coverage.map");
        if (path == null) {
            return null;
        }
        Class<?> probes = Class.forName("tce.probes.Probes");
        try (FileChannel file = FileChannel.open(Path.of(path), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            ByteBuffer map = file.map(FileChannel.MapMode.READ_WRITE, 0, file.size());
            Coverage coverage = new Coverage(probes.getField("current"),
                    map.order(ByteOrder.LITTLE_ENDIAN).asLongBuffer(), Integer.getInteger("tce.coverage.words"));
            probes.getField("onFile").set(null, coverage);
            return coverage;
        }
    }

    /** Starts to record for this many programs, which may be none. */
    void begin(int count) {
        programs = count;
        lastProgram = LIBRARY;
        while (hits.size() < count) {
            hits.add(new byte[words * Long.SIZE]);
        }
        recordIn(count == 0 ? discarded : beforeAnyFile);
    }

    /** Adds what was recorded to the map, a bit a probe. Returns the program entered last, or -1. */
    synchronized int end() {
        recordIn(discarded);
        owners.clear();
        lastFile = null;
        long[] shared = drain(beforeAnyFile);
        for (int program = 0; program < programs; program++) {
            long[] own = drain(hits.get(program));
            for (int word = 0; word < words; word++) {
                int at = program * words + word;
                map.put(at, map.get(at) | shared[word] | own[word]);
            }
        }
        return lastProgram;
    }

    private long[] drain(byte[] probes) {
        long[] bits = new long[words];
        long[] eights = new long[words * Long.BYTES];
        ByteBuffer.wrap(probes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().get(eights);
        for (int index = 0; index < eights.length; index++) {
            bits[index >> 3] |= (eights[index] * GATHER >>> 56) << ((index & 7) * Byte.SIZE);
        }
        Arrays.fill(probes, (byte) 0);
        return bits;
    }

    @Override
    public void accept(Object file) {
        if (file != lastFile && file != null) {
            enter(file);
        }
    }

    private synchronized void enter(Object file) {
        lastFile = file;
        Integer owner = owners.get(file);
        if (owner == null) {
            owner = ownerOf(file);
            owners.put(file, owner);
        }
        if (owner >= 0) {
            lastProgram = owner;
        }
        if (owner != LIBRARY) {
            recordIn(owner >= 0 && owner < programs ? hits.get(owner) : discarded);
        }
    }

    private static int ownerOf(Object file) {
        Matcher directory = OWNER.matcher(String.valueOf(pathOf(file)));
        if (!directory.find()) {
            return LIBRARY;
        }
        return directory.group(1) == null ? SUPPORT : Integer.parseInt(directory.group(1));
    }

    /** The path of an IrFile, a FirFile, a KtFile or a KtSourceFile. */
    private static Object pathOf(Object file) {
        Object path = Reflect.getIfPresent(Reflect.getIfPresent(file, "getFileEntry"), "getName");
        if (path == null) {
            path = Reflect.getIfPresent(Reflect.getIfPresent(file, "getSourceFile"), "getPath");
        }
        if (path == null) {
            path = Reflect.getIfPresent(file, "getVirtualFilePath");
        }
        return path == null ? Reflect.getIfPresent(file, "getPath") : path;
    }

    private void recordIn(byte[] probes) {
        try {
            current.set(null, probes);
        } catch (IllegalAccessException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
