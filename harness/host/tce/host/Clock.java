package tce.host;

import java.nio.LongBuffer;

/**
 * Counts the time that the compiler spends in each program's files. The counts are in a mapped file,
 * where {@code src/compiler/host/shared_memory.rs} finds them even if the compiler hangs or dies.
 */
final class Clock {
    /** The file's first word names the account in use. Then comes nobody's account, and one a slot. */
    private static final int IN_USE = 0;
    private static final int NOBODY = 1;

    private final LongBuffer words;
    private long since;

    Clock(LongBuffer words) {
        this.words = words;
    }

    void start() {
        words.put(IN_USE, NOBODY);
        since = System.nanoTime();
    }

    /** From now on the time is this slot's, or nobody's if it is negative. */
    void turnTo(int slot) {
        long now = System.nanoTime();
        int account = (int) words.get(IN_USE);
        words.put(account, words.get(account) + now - since);
        since = now;
        int next = NOBODY + 1 + slot;
        words.put(IN_USE, slot >= 0 && next < words.capacity() ? next : NOBODY);
    }
}
