package io.millrace.parquet.internal.read;

import java.io.IOException;

/** The bytes break the rules of Parquet. The message says how, and its catcher adds where. */
final class FormatException extends IOException {
    private static final long serialVersionUID = 1;

    FormatException(String what) {
        super(what);
    }

    FormatException(String what, Throwable cause) {
        super(what, cause);
    }

    static void require(boolean isSound, String otherwise) throws FormatException {
        if (!isSound) {
            throw new FormatException(otherwise);
        }
    }

    /** The failure to show, in words that follow the name of the file. */
    IOException in(String place) {
        return new IOException(
                "this Parquet file is damaged: in " + place + ", " + getMessage() + ". Get a sound copy", this);
    }
}
