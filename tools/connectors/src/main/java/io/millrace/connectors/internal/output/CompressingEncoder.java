package io.millrace.connectors.internal.output;

import io.millrace.connectors.output.OutputBuffer;
import io.millrace.connectors.output.OutputEncoder;
import io.millrace.connectors.output.OutputMismatchException;
import io.millrace.diagnostic.Message;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Function;

/**
 * Compresses another encoder's text as a series of members. A member ends with the result that fills it, so the bytes follow from the
 * results alone. The text of the unfinished member is part of the state. A draft shows that text as small members, one more for each draft,
 * so that a live file is readable and up to date without being compressed again and again.
 */
public final class CompressingEncoder<T> implements OutputEncoder<T> {
    private static final int MEMBER_BYTES = 512 * 1024;

    private final Codec codec;
    private final OutputBuffer out;
    private final OutputEncoder<T> encoder;

    /** What the other encoder has just written. */
    private final OutputBuffer fresh = new OutputBuffer();

    /** The text of the unfinished member. */
    private final OutputBuffer text = new OutputBuffer();

    /** The first {@link #draftedBytes} of that text, compressed. */
    private final OutputBuffer drafted = new OutputBuffer();

    private int draftedBytes;
    private boolean hasMember;

    public CompressingEncoder(Codec codec, Function<OutputBuffer, OutputEncoder<T>> encoders, OutputBuffer out) {
        this.codec = codec;
        this.out = out;
        encoder = encoders.apply(fresh);
    }

    @Override
    public void begin() throws IOException {
        encoder.begin();
        collect();
    }

    @Override
    public void write(T result) throws IOException {
        encoder.write(result);
        collect();
        if (text.length() >= MEMBER_BYTES) {
            endMember();
        }
    }

    private void collect() {
        text.write(fresh.array(), 0, fresh.length());
        fresh.clear();
    }

    private void endMember() throws IOException {
        if (text.length() > 0) {
            codec.addMember(text.array(), 0, text.length(), out);
            hasMember = true;
            text.clear();
            drafted.clear();
            draftedBytes = 0;
        }
    }

    @Override
    public void flush() throws IOException {
        encoder.flush();
        collect();
        endMember();
    }

    @Override
    public void endBlock() throws IOException {
        endMember();
        text.trim();
        drafted.trim();
    }

    @Override
    public void draft() throws IOException {
        if (draftedBytes < text.length()) {
            codec.addMember(text.array(), draftedBytes, text.length(), drafted);
            draftedBytes = text.length();
        }
        out.write(drafted.array(), 0, drafted.length());
        encoder.draft();
        // A file of no bytes is not valid gzip, so even no text gets a member.
        if (fresh.length() > 0 || (!hasMember && draftedBytes == 0)) {
            codec.addMember(fresh.array(), 0, fresh.length(), out);
            fresh.clear();
        }
    }

    /** The codec's initial, whether a member is out, the length of the text, the text, and the other encoder's state. */
    @Override
    public ByteBuffer state() throws IOException {
        ByteBuffer inner = encoder.state();
        return ByteBuffer.allocate(2 + Integer.BYTES + text.length() + inner.remaining())
                .put(initial())
                .put((byte) (hasMember ? 1 : 0))
                .putInt(text.length())
                .put(text.array(), 0, text.length())
                .put(inner)
                .flip();
    }

    @Override
    public void resume(ByteBuffer state) throws IOException {
        if (state.get() != initial()) {
            throw new OutputMismatchException(
                    Message.of("An output has had another compression so far. Resume with the name that it had."),
                    null);
        }
        hasMember = state.get() != 0;
        byte[] held = new byte[state.getInt()];
        state.get(held);
        text.write(held);
        encoder.resume(state.slice());
    }

    private byte initial() {
        return (byte) codec.name().charAt(0);
    }
}
