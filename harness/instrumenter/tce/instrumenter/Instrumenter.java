package tce.instrumenter;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jetbrains.org.objectweb.asm.ClassReader;
import org.jetbrains.org.objectweb.asm.ClassWriter;
import org.jetbrains.org.objectweb.asm.Opcodes;
import org.jetbrains.org.objectweb.asm.tree.AbstractInsnNode;
import org.jetbrains.org.objectweb.asm.tree.ClassNode;
import org.jetbrains.org.objectweb.asm.tree.FieldInsnNode;
import org.jetbrains.org.objectweb.asm.tree.InsnList;
import org.jetbrains.org.objectweb.asm.tree.InsnNode;
import org.jetbrains.org.objectweb.asm.tree.JumpInsnNode;
import org.jetbrains.org.objectweb.asm.tree.LabelNode;
import org.jetbrains.org.objectweb.asm.tree.LdcInsnNode;
import org.jetbrains.org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.jetbrains.org.objectweb.asm.tree.MethodNode;
import org.jetbrains.org.objectweb.asm.tree.TableSwitchInsnNode;

/** Puts probes into classes, numbering them as it goes. */
final class Instrumenter {
    private static final int PROBE_STACK = 3;

    private final StringBuilder lineTables = new StringBuilder();
    private int probeCount;

    String lineTables() {
        return lineTables.toString();
    }

    int probeCount() {
        return probeCount;
    }

    byte[] instrument(byte[] original) {
        int first = probeCount;
        ClassNode owner = new ClassNode();
        new ClassReader(original).accept(owner, 0);
        LineTable lines = new LineTable(owner);
        for (MethodNode method : owner.methods) {
            // Static initialisers run once a process, and bridges hold no logic.
            boolean isNoise = method.name.equals("<clinit>") || (method.access & Opcodes.ACC_BRIDGE) != 0;
            if (!isNoise && method.instructions.size() > 0) {
                List<AbstractInsnNode> starts = blockStarts(method);
                lines.add(method, starts, probeCount);
                addProbes(method, starts);
                FileHooks.addTo(owner, method);
                method.maxStack += PROBE_STACK;
            }
        }
        try {
            ClassWriter writer = new ClassWriter(0);
            owner.accept(writer);
            byte[] instrumented = writer.toByteArray();
            lineTables.append(lines);
            return instrumented;
        } catch (IndexOutOfBoundsException outgrewClassFileLimits) {
            probeCount = first;
            return original;
        }
    }

    private void addProbes(MethodNode method, List<AbstractInsnNode> starts) {
        for (AbstractInsnNode start : starts) {
            InsnList probe = new InsnList();
            probe.add(new FieldInsnNode(Opcodes.GETSTATIC, ProbesClass.NAME, ProbesClass.CURRENT, "[B"));
            probe.add(new LdcInsnNode(probeCount++));
            probe.add(new InsnNode(Opcodes.ICONST_1));
            probe.add(new InsnNode(Opcodes.BASTORE));
            // Stack frames name an uninitialised object by the label just before its NEW.
            if (start.getOpcode() == Opcodes.NEW) {
                method.instructions.insert(start, probe);
            } else {
                method.instructions.insertBefore(start, probe);
            }
        }
    }

    private static List<AbstractInsnNode> blockStarts(MethodNode method) {
        Set<LabelNode> targets = jumpTargets(method);
        List<AbstractInsnNode> starts = new ArrayList<>();
        boolean startsBlock = true;
        for (AbstractInsnNode node : method.instructions.toArray()) {
            if (node.getOpcode() < 0) {
                startsBlock |= targets.contains(node);
                continue;
            }
            if (startsBlock) {
                starts.add(node);
            }
            startsBlock = node instanceof JumpInsnNode;
        }
        return starts;
    }

    private static Set<LabelNode> jumpTargets(MethodNode method) {
        Set<LabelNode> targets = new HashSet<>();
        method.tryCatchBlocks.forEach(block -> targets.add(block.handler));
        for (AbstractInsnNode node : method.instructions.toArray()) {
            if (node instanceof JumpInsnNode) {
                targets.add(((JumpInsnNode) node).label);
            } else if (node instanceof TableSwitchInsnNode) {
                targets.add(((TableSwitchInsnNode) node).dflt);
                targets.addAll(((TableSwitchInsnNode) node).labels);
            } else if (node instanceof LookupSwitchInsnNode) {
                targets.add(((LookupSwitchInsnNode) node).dflt);
                targets.addAll(((LookupSwitchInsnNode) node).labels);
            }
        }
        return targets;
    }
}
