package tce.instrumenter;

import java.util.Arrays;
import java.util.Set;
import java.util.regex.Pattern;
import org.jetbrains.org.objectweb.asm.Opcodes;
import org.jetbrains.org.objectweb.asm.Type;
import org.jetbrains.org.objectweb.asm.tree.AbstractInsnNode;
import org.jetbrains.org.objectweb.asm.tree.ClassNode;
import org.jetbrains.org.objectweb.asm.tree.FieldInsnNode;
import org.jetbrains.org.objectweb.asm.tree.FrameNode;
import org.jetbrains.org.objectweb.asm.tree.InsnList;
import org.jetbrains.org.objectweb.asm.tree.InsnNode;
import org.jetbrains.org.objectweb.asm.tree.JumpInsnNode;
import org.jetbrains.org.objectweb.asm.tree.LabelNode;
import org.jetbrains.org.objectweb.asm.tree.LdcInsnNode;
import org.jetbrains.org.objectweb.asm.tree.MethodInsnNode;
import org.jetbrains.org.objectweb.asm.tree.MethodNode;
import org.jetbrains.org.objectweb.asm.tree.TryCatchBlockNode;
import org.jetbrains.org.objectweb.asm.tree.TypeInsnNode;
import org.jetbrains.org.objectweb.asm.tree.VarInsnNode;

/** The compiler works file by file. These hooks tell the host which file, and how it went. */
final class FileHooks {
    private static final String IR_FILE = "org/jetbrains/kotlin/ir/declarations/IrFile";
    private static final String IR_FILE_IMPLEMENTATION = "org/jetbrains/kotlin/ir/declarations/impl/IrFileImpl";
    private static final Set<String> FILE_TYPES = Set.of(
            IR_FILE,
            IR_FILE_IMPLEMENTATION,
            "org/jetbrains/kotlin/fir/declarations/FirFile",
            "org/jetbrains/kotlin/fir/declarations/impl/FirFileImpl",
            "org/jetbrains/kotlin/psi/KtFile",
            "org/jetbrains/kotlin/KtSourceFile");
    private static final String CHECKERS = "org/jetbrains/kotlin/fir/pipeline/AnalyseKt.runCheckers";
    private static final String COLLECTOR = "org/jetbrains/kotlin/diagnostics/impl/BaseDiagnosticsCollector";

    private static final String VALIDATOR = "org/jetbrains/kotlin/ir/validation/IrValidatorKt.validateIr";
    /** The overload that takes the tree, the built-ins, the checks, a reporter and each error's severity. */
    private static final Pattern VALIDATOR_DESCRIPTOR =
            Pattern.compile("\\((L[^;]*;){4}Lkotlin/jvm/functions/Function1;[^)]*\\)Z");
    private static final int VALIDATOR_ARGUMENTS = 5;

    private FileHooks() {}

    static void addTo(ClassNode owner, MethodNode method) {
        int file = fileSlot(owner, method, FILE_TYPES);
        if (file >= 0) {
            reportEntry(method, file);
        }
        int irFile = fileSlot(owner, method, Set.of(IR_FILE, IR_FILE_IMPLEMENTATION));
        if (irFile >= 0 && !method.name.equals("<init>")) {
            reportFailure(method, irFile);
        }
        if (CHECKERS.equals(owner.name + "." + method.name)) {
            reportChecked(method);
        }
        if (VALIDATOR.equals(owner.name + "." + method.name) && VALIDATOR_DESCRIPTOR.matcher(method.desc).matches()) {
            offerValidation(method);
        }
    }

    /** The host may validate in the compiler's place, and then answers that nothing is left to report. */
    private static void offerValidation(MethodNode method) {
        InsnList hook = new InsnList();
        hook.add(new FieldInsnNode(
                Opcodes.GETSTATIC, ProbesClass.NAME, ProbesClass.ON_VALIDATE, ProbesClass.PREDICATE_DESCRIPTOR));
        hook.add(new LdcInsnNode(VALIDATOR_ARGUMENTS));
        hook.add(new TypeInsnNode(Opcodes.ANEWARRAY, "java/lang/Object"));
        for (int slot = 0; slot < VALIDATOR_ARGUMENTS; slot++) {
            hook.add(new InsnNode(Opcodes.DUP));
            hook.add(new LdcInsnNode(slot));
            hook.add(new VarInsnNode(Opcodes.ALOAD, slot));
            hook.add(new InsnNode(Opcodes.AASTORE));
        }
        hook.add(new MethodInsnNode(
                Opcodes.INVOKEINTERFACE, ProbesClass.PREDICATE, "test", "(Ljava/lang/Object;)Z", true));
        LabelNode declined = new LabelNode();
        hook.add(new JumpInsnNode(Opcodes.IFEQ, declined));
        hook.add(new InsnNode(Opcodes.ICONST_0));
        hook.add(new InsnNode(Opcodes.IRETURN));
        hook.add(declined);
        hook.add(new FrameNode(Opcodes.F_SAME, 0, null, 0, null));
        method.instructions.insert(hook);
        method.maxStack += VALIDATOR_ARGUMENTS;
    }

    private static void reportEntry(MethodNode method, int file) {
        InsnList hook = new InsnList();
        hook.add(new VarInsnNode(Opcodes.ALOAD, file));
        hook.add(new MethodInsnNode(
                Opcodes.INVOKESTATIC, ProbesClass.NAME, ProbesClass.ENTER, ProbesClass.ENTER_DESCRIPTOR, false));
        method.instructions.insert(hook);
    }

    /** A handler round the whole method, which adds no frame to a stack trace. The host may throw again. */
    private static void reportFailure(MethodNode method, int file) {
        Type result = Type.getReturnType(method.desc);
        boolean returnsFile = result.equals(Type.getObjectType(IR_FILE));
        if (!returnsFile && !result.equals(Type.VOID_TYPE)) {
            return;
        }
        LabelNode start = new LabelNode();
        LabelNode handler = new LabelNode();
        Object[] locals = new Object[file + 1];
        Arrays.fill(locals, Opcodes.TOP);
        locals[file] = IR_FILE;
        InsnList code = method.instructions;
        code.insert(start);
        code.add(handler);
        code.add(new FrameNode(Opcodes.F_FULL, locals.length, locals, 1, new Object[] {"java/lang/Throwable"}));
        code.add(listener(ProbesClass.ON_FAILURE));
        code.add(new InsnNode(Opcodes.SWAP));
        code.add(new VarInsnNode(Opcodes.ALOAD, file));
        code.add(callListener());
        if (returnsFile) {
            code.add(new VarInsnNode(Opcodes.ALOAD, file));
        }
        code.add(new InsnNode(result.getOpcode(Opcodes.IRETURN)));
        method.tryCatchBlocks.add(new TryCatchBlockNode(start, handler, handler, "java/lang/Throwable"));
    }

    private static void reportChecked(MethodNode method) {
        int files = parameterSlot(method, Set.of("java/util/Collection", "java/util/List"));
        int collector = parameterSlot(method, Set.of(COLLECTOR));
        for (AbstractInsnNode node : method.instructions.toArray()) {
            boolean returns = node.getOpcode() == Opcodes.ARETURN || node.getOpcode() == Opcodes.RETURN;
            if (returns && files >= 0 && collector >= 0) {
                InsnList hook = new InsnList();
                hook.add(listener(ProbesClass.ON_CHECKED));
                hook.add(new VarInsnNode(Opcodes.ALOAD, files));
                hook.add(new VarInsnNode(Opcodes.ALOAD, collector));
                hook.add(callListener());
                method.instructions.insertBefore(node, hook);
            }
        }
    }

    private static FieldInsnNode listener(String name) {
        return new FieldInsnNode(Opcodes.GETSTATIC, ProbesClass.NAME, name, ProbesClass.LISTENER_DESCRIPTOR);
    }

    private static MethodInsnNode callListener() {
        return new MethodInsnNode(
                Opcodes.INVOKEINTERFACE, ProbesClass.LISTENER, "accept", "(Ljava/lang/Object;Ljava/lang/Object;)V", true);
    }

    /** The local variable that holds the file which the method works on, or -1. */
    private static int fileSlot(ClassNode owner, MethodNode method, Set<String> types) {
        if (!FILE_TYPES.contains(owner.name)) {
            return parameterSlot(method, types);
        }
        // Only traversals: the host itself calls a file's getters.
        boolean traverses = method.name.startsWith("accept") || method.name.startsWith("transform");
        return traverses && !isStatic(method) && types.contains(owner.name) ? 0 : -1;
    }

    private static int parameterSlot(MethodNode method, Set<String> types) {
        int slot = isStatic(method) ? 0 : 1;
        for (Type parameter : Type.getArgumentTypes(method.desc)) {
            if (parameter.getSort() == Type.OBJECT && types.contains(parameter.getInternalName())) {
                return slot;
            }
            slot += parameter.getSize();
        }
        return -1;
    }

    private static boolean isStatic(MethodNode method) {
        return (method.access & Opcodes.ACC_STATIC) != 0;
    }
}
