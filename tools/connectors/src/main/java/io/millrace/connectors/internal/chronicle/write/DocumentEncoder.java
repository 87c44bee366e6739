package io.millrace.connectors.internal.chronicle.write;

import io.millrace.row.Schema;

/**
 * Writes a field for each column of a result.
 *
 * @param <T> a row or a reject
 */
interface DocumentEncoder<T> {
    Schema columns();

    void encode(T result, DocumentBuffer into);
}
