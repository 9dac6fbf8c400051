package tce.shared;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** A line of JSON for each message of {@code src/compiler/process/server.rs}, over our standard input. */
public final class Channel {
    private final BlockingQueue<String> requests = new LinkedBlockingQueue<>();
    private final OutputStream replies = new FileOutputStream(FileDescriptor.in);

    private Channel() {}

    /** Starts to listen. The process ends when the other side closes, whatever it is doing. */
    public static Channel open() {
        Channel channel = new Channel();
        Thread reader = new Thread(channel::readUntilClosed, "tce-channel");
        reader.setDaemon(true);
        reader.start();
        channel.send("ready");
        return channel;
    }

    public Request receive() throws InterruptedException {
        return new Request(requests.take());
    }

    public synchronized void send(Object reply) {
        StringBuilder line = new StringBuilder();
        Json.write(reply, line);
        try {
            replies.write(utf8(line.append('\n').toString()));
        } catch (IOException closed) {
            Runtime.getRuntime().halt(0);
        }
    }

    /** Writes half a surrogate pair as U+FFFD, as the other platforms do, and not as "?". */
    public static byte[] utf8(String text) {
        StringBuilder whole = new StringBuilder(text.length());
        for (int index = 0; index < text.length(); ) {
            int point = text.codePointAt(index);
            whole.appendCodePoint(Character.getType(point) == Character.SURROGATE ? 0xFFFD : point);
            index += Character.charCount(point);
        }
        return whole.toString().getBytes(StandardCharsets.UTF_8);
    }

    private void readUntilClosed() {
        BufferedReader input = new BufferedReader(
                new InputStreamReader(new FileInputStream(FileDescriptor.in), StandardCharsets.UTF_8));
        try {
            input.lines().forEach(requests::add);
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }
}
