package io.millrace.internal.state.memory;

/** An access that the {@link MemoryCheck} refused. It shows a bug in Millrace, so it is an error and not an exception. */
public final class MemoryAccessError extends Error {
    private static final long serialVersionUID = 1;

    MemoryAccessError(String message) {
        super(message);
    }
}
