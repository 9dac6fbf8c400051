package tce.host;

import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * Takes a program that fails out of its batch, so that the compiler goes on with the others. On a
 * compiler whose classes are not as expected here, the batch fails as it would without this.
 */
final class Dropouts {
    private static final String LLVM_CODE_GENERATOR = "org.jetbrains.kotlin.backend.konan.llvm.";

    private final Set<Integer> removed = new HashSet<>();
    private int programs;
    private Reply reply;

    Dropouts(Class<?> probes) throws ReflectiveOperationException {
        probes.getField("onFailure").set(null, (BiConsumer<Throwable, Object>) this::afterFailure);
        probes.getField("onChecked").set(null, (BiConsumer<Collection<?>, Object>) this::afterCheckers);
        probes.getField("onValidate").set(null, (Predicate<Object[]>) this::validate);
    }

    /** Starts a compile of this many programs that it may go on without; none lets every failure through. */
    synchronized void begin(int count, Reply into) {
        reply = into;
        programs = count;
        removed.clear();
    }

    private synchronized void afterFailure(Throwable failure, Object file) {
        int slot = programs == 0 ? Owner.LIBRARY : Owner.of(file);
        if (slot < 0 || leavesNothingToTrust(failure) || !emptyFilesOf(slot, file)) {
            Dropouts.<RuntimeException>throwUnchecked(failure);
        }
        if (removed.add(slot)) {
            reply.addDropout(slot, failure);
        }
        // LLVM would take the JVM down over a function that was left half built.
        if (Reply.withCauses(failure).stream().flatMap(cause -> Arrays.stream(cause.getStackTrace()))
                .anyMatch(frame -> frame.getClassName().startsWith(LLVM_CODE_GENERATOR))) {
            programs = 0;
            Dropouts.<RuntimeException>throwUnchecked(failure);
        }
    }

    private static boolean leavesNothingToTrust(Throwable failure) {
        return Reply.withCauses(failure).stream()
                .anyMatch(cause -> cause instanceof VirtualMachineError || cause instanceof LinkageError);
    }

    private static boolean emptyFilesOf(int slot, Object oneFile) {
        try {
            for (Object file : (List<?>) Reflect.get(Reflect.get(oneFile, "getModule"), "getFiles")) {
                if (Owner.servedBy(file) == slot) {
                    ((List<?>) Reflect.get(file, "getDeclarations")).clear();
                }
            }
            return true;
        } catch (ReflectiveOperationException | RuntimeException unlikeThisRelease) {
            return false;
        }
    }

    /**
     * Takes programs with invalid IR out, and says whether the rest is valid. They too leave without
     * a verdict. A broken tree ends a validation early, so it is repeated for the others.
     */
    private synchronized boolean validate(Object[] arguments) {
        try {
            while (programs > 0) {
                List<Object> files = IrValidation.invalidFiles(arguments);
                if (files.isEmpty()) {
                    return true;
                }
                Set<Integer> slots = new HashSet<>();
                files.forEach(file -> slots.add(Owner.of(file)));
                if (slots.stream().anyMatch(slot -> slot < 0 || removed.contains(slot))) {
                    return false;
                }
                for (Object file : files) {
                    int slot = Owner.of(file);
                    if (!emptyFilesOf(slot, file)) {
                        return false;
                    } else if (removed.add(slot)) {
                        reply.addDropout(slot, null);
                    }
                }
            }
            return false;
        } catch (ReflectiveOperationException | RuntimeException forTheCompilerToMeet) {
            return false;
        }
    }

    /** The programs with errors leave without a verdict: an ordinary compile gives their diagnostics. */
    private synchronized void afterCheckers(Collection<?> files, Object collector) {
        if (programs == 0) {
            return;
        }
        try {
            Map<?, ?> diagnostics = (Map<?, ?>) diagnosticsField(collector).get(collector);
            Field hasErrors = collector.getClass().getDeclaredField("hasErrors");
            hasErrors.setAccessible(true);
            Set<Integer> slots = slotsWithErrors(diagnostics);
            // With so many, it is cheaper to compile the sound ones again.
            if (slots.isEmpty() || slots.size() > programs / 2 || slots.stream().anyMatch(slot -> slot < 0)) {
                return;
            }
            files.removeIf(file -> slots.contains(Owner.servedBy(file)));
            slots.stream().filter(removed::add).forEach(slot -> reply.addDropout(slot, null));
            diagnostics.keySet().removeIf(file -> slots.contains(Owner.servedBy(file)));
            hasErrors.setBoolean(collector, false);
        } catch (ReflectiveOperationException | RuntimeException unlikeThisRelease) {
            programs = 0;
        }
    }

    private static Field diagnosticsField(Object collector) throws NoSuchFieldException {
        for (Field field : collector.getClass().getDeclaredFields()) {
            if (field.getName().contains("diagnosticsByFile")) {
                field.setAccessible(true);
                return field;
            }
        }
        throw new NoSuchFieldException("diagnosticsByFile");
    }

    private static Set<Integer> slotsWithErrors(Map<?, ?> diagnostics) throws ReflectiveOperationException {
        Set<Integer> slots = new HashSet<>();
        for (Map.Entry<?, ?> ofFile : diagnostics.entrySet()) {
            for (Object diagnostic : (Collection<?>) ofFile.getValue()) {
                if (Reflect.get(diagnostic, "getSeverity").toString().equals("ERROR")) {
                    slots.add(Owner.servedBy(ofFile.getKey()));
                    break;
                }
            }
        }
        return slots;
    }

    @SuppressWarnings("unchecked")
    private static <T extends Throwable> void throwUnchecked(Throwable failure) throws T {
        throw (T) failure;
    }
}
