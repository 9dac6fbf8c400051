package tce.runner;

import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import tce.shared.Channel;

/** A program's standard output. It is not buffered, so that killing the program loses nothing. */
final class Output extends PrintStream {
    private final Channel channel;
    private long room;

    Output(String path, long limit, Channel channel) throws FileNotFoundException {
        super(new FileOutputStream(path), false, StandardCharsets.UTF_8);
        this.channel = channel;
        room = limit;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        room -= length;
        if (room < 0) {
            // The program could catch an exception.
            channel.send(Map.of("report", Main.ending("Exhausted", "it printed too much"), "is_spent", true));
            Runtime.getRuntime().halt(0);
        }
        super.write(bytes, offset, length);
    }

    @Override
    public void write(int single) {
        write(new byte[] {(byte) single}, 0, 1);
    }

    @Override
    public void print(String text) {
        byte[] bytes = Channel.utf8(String.valueOf(text));
        write(bytes, 0, bytes.length);
    }

    @Override
    public void print(Object value) {
        print(String.valueOf(value));
    }

    @Override
    public void print(char value) {
        print(String.valueOf(value));
    }
}
