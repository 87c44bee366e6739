/**
 * Keyed state outside the Java heap. It knows keys and slots, and nothing of rows or windows. Its parts are {@code
 * memory}, {@code timer}, {@code table}, {@code snapshot} and {@code rocksdb}, and each uses only those before it.
 */
@NullMarked
package io.millrace.internal.state;

import org.jspecify.annotations.NullMarked;
