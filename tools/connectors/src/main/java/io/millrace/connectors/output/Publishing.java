package io.millrace.connectors.output;

/** When a Parquet output appears under its name. A reader cannot use half such a file, so it grows under a hidden name. */
public enum Publishing {
    /** As one file, when the input has been finished or else when the engine stops, for whatever reason. */
    AT_STOP,
    /** As one file, and only when the input has been finished. With a directory, the next run goes on with the hidden file. */
    AT_END,
    /** As a folder of parts. Results appear in a new part at most every 30 seconds, and when the engine stops. */
    IN_PARTS
}
