package tce.shared;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** The frames of {@code src/compiler/protocol.rs}, over the socket that is our standard input. */
public final class Channel {
    private final BlockingQueue<List<String>> requests = new LinkedBlockingQueue<>();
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

    public List<String> receive() throws InterruptedException {
        return requests.take();
    }

    public synchronized void send(String... fields) {
        try {
            ByteArrayOutputStream body = new ByteArrayOutputStream();
            DataOutputStream writer = new DataOutputStream(body);
            for (String field : fields) {
                byte[] bytes = utf8(field);
                writer.writeInt(bytes.length);
                writer.write(bytes);
            }
            ByteBuffer frame = ByteBuffer.allocate(Integer.BYTES + body.size());
            replies.write(frame.putInt(body.size()).put(body.toByteArray()).array());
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
        DataInputStream input =
                new DataInputStream(new BufferedInputStream(new FileInputStream(FileDescriptor.in)));
        try {
            while (true) {
                List<String> fields = new ArrayList<>();
                for (int left = input.readInt(); left > 0; ) {
                    byte[] field = new byte[input.readInt()];
                    input.readFully(field);
                    fields.add(new String(field, StandardCharsets.UTF_8));
                    left -= Integer.BYTES + field.length;
                }
                requests.add(fields);
            }
        } catch (IOException closed) {
            Runtime.getRuntime().halt(0);
        }
    }
}
