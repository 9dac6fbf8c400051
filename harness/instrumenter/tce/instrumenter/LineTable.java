package tce.instrumenter;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jetbrains.org.objectweb.asm.tree.AbstractInsnNode;
import org.jetbrains.org.objectweb.asm.tree.ClassNode;
import org.jetbrains.org.objectweb.asm.tree.LineNumberNode;
import org.jetbrains.org.objectweb.asm.tree.MethodNode;

/** The source lines of each probe of one class, as {@code src/toolchain/lines.rs} reads them. */
final class LineTable {
    /** The length of the class's own file. Code that is inlined from others is numbered on from there. */
    private static final Pattern OWN_LINES = Pattern.compile("\\*L\n1#1,(\\d+):1\n");

    private final StringBuilder text = new StringBuilder();
    private final int lastLine;

    LineTable(ClassNode owner) {
        Matcher own = OWN_LINES.matcher(Objects.toString(owner.sourceDebug, ""));
        lastLine = own.find() ? Integer.parseInt(own.group(1)) : Integer.MAX_VALUE;
        text.append(owner.name).append('\t').append(Objects.toString(owner.sourceFile, "")).append('\n');
    }

    /** Adds a method whose blocks start at these instructions, and have the probes from {@code first} on. */
    void add(MethodNode method, List<AbstractInsnNode> starts, int first) {
        text.append('\t').append(method.name).append('\t').append(first).append('\t');
        Set<Integer> lines = new TreeSet<>();
        int line = 0;
        int next = 1;
        for (AbstractInsnNode node : method.instructions.toArray()) {
            if (node instanceof LineNumberNode) {
                line = ((LineNumberNode) node).line;
            } else if (next < starts.size() && node == starts.get(next)) {
                endBlock(lines, ';');
                next++;
            }
            if (node.getOpcode() >= 0 && line > 0 && line <= lastLine) {
                lines.add(line);
            }
        }
        endBlock(lines, '\n');
    }

    private void endBlock(Set<Integer> lines, char separator) {
        text.append(lines.stream().map(String::valueOf).collect(Collectors.joining(","))).append(separator);
        lines.clear();
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
