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

/**
 * Gives each program of a batch its own probes. The compiler works file by file, so whatever runs
 * after it has entered a file belongs to the program of that file.
 */
final class Coverage implements Consumer<Object> {
    /** Gathers the low bits of eight bytes in the top byte of a product. */
    private static final long GATHER = 0x0102040810204080L;

    private final Field current;
    private final LongBuffer map;
    private final int words;
    private final Clock clock;
    private final byte[] beforeAnyFile;
    private final byte[] discarded;
    private final List<byte[]> hits = new ArrayList<>();
    private final Map<Object, Integer> owners = new IdentityHashMap<>();
    private Object lastFile;
    private int lastProgram;
    private int programs;

    private Coverage(Field current, LongBuffer map, int words, Clock clock) {
        this.current = current;
        this.map = map;
        this.words = words;
        this.clock = clock;
        beforeAnyFile = new byte[words * Long.SIZE];
        discarded = new byte[words * Long.SIZE];
    }

    static Coverage open(Class<?> probes, String path) throws ReflectiveOperationException, IOException {
        Coverage coverage = new Coverage(probes.getField("current"), mapped(path),
                Integer.getInteger("tce.coverage.words"), new Clock(mapped(System.getProperty("tce.clock"))));
        probes.getField("onFile").set(null, coverage);
        return coverage;
    }

    private static LongBuffer mapped(String path) throws IOException {
        try (FileChannel file = FileChannel.open(Path.of(path), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            ByteBuffer bytes = file.map(FileChannel.MapMode.READ_WRITE, 0, file.size());
            return bytes.order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
        }
    }

    /** Starts to record for this many programs, which may be none. */
    void begin(int count) {
        programs = count;
        lastProgram = Owner.LIBRARY;
        clock.start();
        while (hits.size() < count) {
            hits.add(new byte[words * Long.SIZE]);
        }
        recordIn(count == 0 ? discarded : beforeAnyFile);
    }

    /** Adds what was recorded to the map, a bit a probe. Returns the program entered last, or -1. */
    synchronized int end() {
        clock.turnTo(Owner.LIBRARY);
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
            owner = Owner.of(file);
            owners.put(file, owner);
        }
        if (owner >= 0) {
            lastProgram = owner;
        }
        // A library's file is entered on behalf of the program before it.
        if (owner != Owner.LIBRARY) {
            clock.turnTo(owner);
            recordIn(owner >= 0 && owner < programs ? hits.get(owner) : discarded);
        }
    }

    private void recordIn(byte[] probes) {
        try {
            current.set(null, probes);
        } catch (IllegalAccessException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
