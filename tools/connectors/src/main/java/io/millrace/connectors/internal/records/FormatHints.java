package io.millrace.connectors.internal.records;

import io.millrace.diagnostic.Message;
import java.util.List;
import java.util.Optional;

/**
 * What the detectors of CSV and JSON are told of the job, and where their notes go. They know nothing of roles themselves.
 */
public interface FormatHints {
    /** The names of the leading columns of an input that has none of its own, or no names. */
    List<String> leading();

    /** Whether a column of this name would be looked for. */
    boolean isKnown(String name);

    /** Whether a column of this name would be taken for a price or size. */
    boolean isMeasure(String name);

    /** The columns that the user has named and that are not among these. */
    List<String> chosenBeyond(List<String> columns);

    /** The option that would take a key, with its value, if the key would have mattered had it been among these from the start. */
    Optional<Message> optionForLate(String name, List<String> columns);

    /** The dotted keys that the user says lead to the arrays of rows. */
    Optional<String> rowsPath();

    /** Whether an input may lack those arrays, and is then read as if none had been named. */
    boolean isRowsPathOptional();

    /** The column, if any, for a value that lies beside the rows of JSON, whose own columns these are. */
    Optional<String> columnBeside(String path, List<String> columns);

    /** Notes that an array within a row has more elements than can be columns. */
    void longArray(String path);

    /**
     * Notes what was skipped or assumed. A sentence is kept only the first time.
     *
     * @param example a piece of the input to follow the sentence, or nothing
     */
    void note(Message sentence, String example);

    /** The same, for a sentence that advises no setting. */
    default void note(String sentence, String example) {
        note(Message.text(sentence), example);
    }

    /** A message as text, for a record's {@linkplain Records#fault fault}. */
    String spell(Message message);
}
