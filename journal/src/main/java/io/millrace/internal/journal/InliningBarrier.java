package io.millrace.internal.journal;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Stops the JIT from inlining a call, by making it through a method handle. It would otherwise compile a user's loop, the encoder
 * and Chronicle as one method. That takes it a second, and it starts again whenever any of them takes a new branch, as at the first
 * change of journal file.
 */
public final class InliningBarrier {
    private InliningBarrier() {}

    /** A handle of an object's method. Keep it in an instance field: a call is inlined only through a handle that is a constant. */
    public static MethodHandle method(MethodHandles.Lookup lookup, Object receiver, String name, MethodType type) {
        try {
            return lookup.bind(receiver, name, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Cannot find the method " + name + ".", e);
        }
    }
}
