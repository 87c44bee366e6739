/**
 * Makes a damaged journal usable again, and removes an end that was never acknowledged or was only provisional.
 */
@NullMarked
package io.millrace.internal.journal.repair;

import org.jspecify.annotations.NullMarked;
