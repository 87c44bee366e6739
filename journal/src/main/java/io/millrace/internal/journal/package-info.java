/**
 * The journal: numbered, checksummed entries of opaque bytes in Chronicle Queue files. This package has what its four
 * parts share: the exceptions, the directory lock and the file calls. The parts are {@code format}, {@code read},
 * {@code write} and {@code repair}, and each uses only those before it.
 */
@NullMarked
package io.millrace.internal.journal;

import org.jspecify.annotations.NullMarked;
