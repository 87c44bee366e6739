package io.millrace.connectors.internal.pump;

import io.millrace.Engine;
import io.millrace.Source;
import io.millrace.connectors.internal.stream.Waiting;
import java.util.function.BooleanSupplier;

/** An input that opens lanes of its own: one for each sender to a port, or each partition of a topic. */
public interface MultiLaneInput {
    /** Opens the lanes that are known so far. Their names start with {@link PreparedInput#laneName}. */
    Feed openLanes(Engine engine, Source source, PreparedInput prepared);

    /** Moves the input's records into its lanes. One thread runs it. */
    interface Feed {
        /**
         * Reads until the input ends or is stopped.
         *
         * @param waiting throws once the run is stopped or has failed
         */
        void run(BooleanSupplier stopped, Waiting waiting);

        /** Whether the input has ended. A port never does. */
        default boolean isEnded() {
            return false;
        }
    }
}
