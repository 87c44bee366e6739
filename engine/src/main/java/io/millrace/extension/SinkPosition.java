package io.millrace.extension;

/** Where a {@link Sink} stood at a checkpoint, as {@link Sink#open} is told. Immutable. */
public final class SinkPosition {
    /** The position of a sink that has had no result and no checkpoint. */
    public static final SinkPosition BEGINNING = new SinkPosition(0, new byte[0]);

    private final long results;
    private final byte[] bytes;
    private final boolean mayRetract;

    /** Makes one after which results {@linkplain #mayRetract may be retracted}. */
    public SinkPosition(long results, byte[] bytes) {
        this(results, bytes, true);
    }

    /**
     * Makes a position, as the engine does. A test of a sink may do so too.
     *
     * @param results how many results the sink had been given
     * @param bytes what {@link Sink#checkpoint} returned, which is copied
     */
    public SinkPosition(long results, byte[] bytes, boolean mayRetract) {
        this.results = results;
        this.bytes = bytes.clone();
        this.mayRetract = mayRetract;
    }

    /**
     * Whether what the sink holds beyond this position may be replaced or cut, as after a loss of power, a repair or a provisional end.
     * If not, the engine is about to give those very results again, and a sink that finds a difference should throw and change nothing.
     */
    public boolean mayRetract() {
        return mayRetract;
    }

    /** How many results the sink had been given. */
    public long results() {
        return results;
    }

    /** What {@link Sink#checkpoint} returned; empty at the beginning. */
    public byte[] bytes() {
        return bytes.clone();
    }
}
