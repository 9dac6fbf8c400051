import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import org.jetbrains.org.objectweb.asm.ClassReader;
import org.jetbrains.org.objectweb.asm.ClassWriter;
import org.jetbrains.org.objectweb.asm.Opcodes;
import org.jetbrains.org.objectweb.asm.tree.AbstractInsnNode;
import org.jetbrains.org.objectweb.asm.tree.ClassNode;
import org.jetbrains.org.objectweb.asm.tree.FieldInsnNode;
import org.jetbrains.org.objectweb.asm.tree.InsnList;
import org.jetbrains.org.objectweb.asm.tree.IntInsnNode;
import org.jetbrains.org.objectweb.asm.tree.JumpInsnNode;
import org.jetbrains.org.objectweb.asm.tree.LdcInsnNode;
import org.jetbrains.org.objectweb.asm.tree.MethodInsnNode;
import org.jetbrains.org.objectweb.asm.tree.MethodNode;
import org.jetbrains.org.objectweb.asm.tree.VarInsnNode;

/**
 * Plants faults in class files. A site is a conditional branch or an integer constant of the
 * program's own code, so a traced program has the same sites as the untraced one.
 *
 * <p>Reads lines of a site's number and class files, divided by tabs, and changes that site. For
 * the number -1, each site is made to print its number instead. Answers with a letter a site.
 */
final class Plant implements Opcodes {
    private static final int SURVEY = -1;
    private static final String TRACER = "TceTracer";

    public static void main(String[] arguments) throws IOException {
        var requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = requests.readLine()) != null; ) {
            String[] fields = line.split("\t");
            var sites = new StringBuilder();
            Path[] files =
                    Arrays.stream(fields, 1, fields.length)
                            .filter(file -> file.endsWith(".class") && !file.contains(TRACER))
                            .map(Path::of)
                            .sorted(Comparator.comparing(Path::getFileName))
                            .toArray(Path[]::new);
            for (Path file : files) {
                rewrite(file, Integer.parseInt(fields[0]), sites);
            }
            System.out.println(sites);
        }
    }

    private static void rewrite(Path file, int wanted, StringBuilder sites) throws IOException {
        var owner = new ClassNode();
        new ClassReader(Files.readAllBytes(file)).accept(owner, 0);
        for (MethodNode method : owner.methods) {
            for (AbstractInsnNode site : method.instructions.toArray()) {
                Integer constant = constantOf(site);
                if (constant == null && !isBranch(site)) {
                    continue;
                }
                if (wanted == SURVEY) {
                    method.instructions.insertBefore(site, print("site " + sites.length()));
                } else if (wanted == sites.length() && constant != null) {
                    method.instructions.set(site, new LdcInsnNode(constant ^ 1));
                } else if (wanted == sites.length()) {
                    var flipped = new JumpInsnNode(opposite(site.getOpcode()), ((JumpInsnNode) site).label);
                    method.instructions.set(site, flipped);
                }
                sites.append(constant == null ? 'b' : 'c');
            }
        }
        var writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        owner.accept(writer);
        Files.write(file, writer.toByteArray());
    }

    private static boolean isBranch(AbstractInsnNode instruction) {
        return instruction instanceof JumpInsnNode && instruction.getOpcode() != GOTO;
    }

    private static int opposite(int branch) {
        return branch >= IFNULL ? branch ^ 1 : ((branch + 1) ^ 1) - 1;
    }

    /** Leaves out the numbers of probes, and the zeros that only mark inlined code for debuggers. */
    private static Integer constantOf(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        if (instruction.getPrevious() instanceof FieldInsnNode
                && ((FieldInsnNode) instruction.getPrevious()).owner.contains(TRACER)) {
            return null;
        }
        if (opcode == ICONST_0 && isNeverRead(instruction.getNext())) {
            return null;
        }
        if (opcode >= ICONST_M1 && opcode <= ICONST_5) {
            return opcode - ICONST_0;
        }
        return opcode == BIPUSH || opcode == SIPUSH ? ((IntInsnNode) instruction).operand : null;
    }

    /** Whether this stores a local that the code after it does not load before storing it again. */
    private static boolean isNeverRead(AbstractInsnNode store) {
        if (store == null || store.getOpcode() != ISTORE) {
            return false;
        }
        for (var later = store.getNext(); later != null; later = later.getNext()) {
            if (later instanceof VarInsnNode && ((VarInsnNode) later).var == ((VarInsnNode) store).var) {
                return later.getOpcode() != ILOAD;
            }
        }
        return true;
    }

    private static InsnList print(String text) {
        var code = new InsnList();
        code.add(new FieldInsnNode(GETSTATIC, "java/lang/System", "out", "Ljava/io/PrintStream;"));
        code.add(new LdcInsnNode(text));
        String descriptor = "(Ljava/lang/String;)V";
        code.add(new MethodInsnNode(INVOKEVIRTUAL, "java/io/PrintStream", "println", descriptor, false));
        return code;
    }
}
