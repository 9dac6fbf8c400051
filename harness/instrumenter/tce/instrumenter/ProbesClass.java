package tce.instrumenter;

import org.jetbrains.org.objectweb.asm.ClassWriter;
import org.jetbrains.org.objectweb.asm.Label;
import org.jetbrains.org.objectweb.asm.MethodVisitor;
import org.jetbrains.org.objectweb.asm.Opcodes;

/**
 * Generates the class that probes write to. Its array's length is known only after instrumenting.
 *
 * <pre>{@code
 * public final class Probes {
 *     public static byte[] current = new byte[COUNT];
 *     public static Consumer<Object> onFile;
 *     public static BiConsumer<Throwable, Object> onFailure;
 *     public static BiConsumer<Collection<?>, Object> onChecked;
 *     public static Predicate<Object[]> onValidate;
 *     public static void enter(Object file) { if (onFile != null && file != null) onFile.accept(file); }
 * }
 * }</pre>
 */
final class ProbesClass {
    static final String NAME = "tce/probes/Probes";
    static final String CURRENT = "current";
    static final String ENTER = "enter";
    static final String ENTER_DESCRIPTOR = "(Ljava/lang/Object;)V";
    static final String ON_FAILURE = "onFailure";
    static final String ON_CHECKED = "onChecked";
    static final String ON_VALIDATE = "onValidate";
    static final String PREDICATE = "java/util/function/Predicate";
    static final String PREDICATE_DESCRIPTOR = "L" + PREDICATE + ";";
    static final String LISTENER = "java/util/function/BiConsumer";
    static final String LISTENER_DESCRIPTOR = "L" + LISTENER + ";";
    private static final String ON_FILE = "onFile";
    private static final String CONSUMER = "java/util/function/Consumer";
    private static final String CONSUMER_DESCRIPTOR = "L" + CONSUMER + ";";
    private static final int PUBLIC_STATIC = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC;

    private ProbesClass() {}

    static byte[] generate(int probeCount) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        writer.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL, NAME, null, "java/lang/Object", null);
        writer.visitField(PUBLIC_STATIC, CURRENT, "[B", null, null).visitEnd();
        writer.visitField(PUBLIC_STATIC, ON_FILE, CONSUMER_DESCRIPTOR, null, null).visitEnd();
        writer.visitField(PUBLIC_STATIC, ON_FAILURE, LISTENER_DESCRIPTOR, null, null).visitEnd();
        writer.visitField(PUBLIC_STATIC, ON_CHECKED, LISTENER_DESCRIPTOR, null, null).visitEnd();
        writer.visitField(PUBLIC_STATIC, ON_VALIDATE, PREDICATE_DESCRIPTOR, null, null).visitEnd();

        MethodVisitor initialiser = writer.visitMethod(Opcodes.ACC_STATIC, "<clinit>", "()V", null, null);
        initialiser.visitLdcInsn(probeCount);
        initialiser.visitIntInsn(Opcodes.NEWARRAY, Opcodes.T_BYTE);
        initialiser.visitFieldInsn(Opcodes.PUTSTATIC, NAME, CURRENT, "[B");
        finish(initialiser);

        MethodVisitor enter = writer.visitMethod(PUBLIC_STATIC, ENTER, ENTER_DESCRIPTOR, null, null);
        Label done = new Label();
        enter.visitFieldInsn(Opcodes.GETSTATIC, NAME, ON_FILE, CONSUMER_DESCRIPTOR);
        enter.visitJumpInsn(Opcodes.IFNULL, done);
        enter.visitVarInsn(Opcodes.ALOAD, 0);
        enter.visitJumpInsn(Opcodes.IFNULL, done);
        enter.visitFieldInsn(Opcodes.GETSTATIC, NAME, ON_FILE, CONSUMER_DESCRIPTOR);
        enter.visitVarInsn(Opcodes.ALOAD, 0);
        enter.visitMethodInsn(Opcodes.INVOKEINTERFACE, CONSUMER, "accept", ENTER_DESCRIPTOR, true);
        enter.visitLabel(done);
        finish(enter);
        return writer.toByteArray();
    }

    private static void finish(MethodVisitor method) {
        method.visitInsn(Opcodes.RETURN);
        method.visitMaxs(0, 0);
        method.visitEnd();
    }
}
