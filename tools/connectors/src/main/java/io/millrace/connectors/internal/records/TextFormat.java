package io.millrace.connectors.internal.records;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * How a text is split into rows and cells: a dialect of CSV, or a layout of JSON. It is found once, from the start of the
 * text.
 */
public interface TextFormat {
    /** The most columns that an input can have. */
    int MAX_COLUMNS = 16_384;

    /** What starts the name of a column that is a value of the JSON around the rows, unless columns go by their own names. */
    String BESIDE = "../";

    /** The name of each cell of a row: empty for one that has none. An input with nothing in it has no columns. */
    List<String> columns();

    /** The rows of a text in UTF-8, from its start. */
    Records rows(InputStream text) throws IOException;

    /** Whether it is JSON, which has no header, and may have several rows on a line. */
    boolean isJson();

    /** The records of lines that each stand alone, with no header. It reads no further than a record's line. */
    Records lines(InputStream text);

    /** The whole rows in the first bytes of a text that goes on. */
    Records rowsAtHand(byte[] text, int size) throws IOException;

    /**
     * The rows after a fingerprint, if the text can be found unchanged up to there without cutting it.
     *
     * @param line the line on which the last row of the fingerprint starts
     */
    default Optional<Records> rowsAfter(InputStream text, Fingerprint known, long line, BooleanSupplier stopped)
            throws IOException {
        return Optional.empty();
    }

    /** This format, made to give the columns of an earlier text, if it has them. */
    Optional<TextFormat> following(TextFormat first);
}
