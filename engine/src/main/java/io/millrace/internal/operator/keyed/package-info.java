/**
 * What keyed operators share: extracting keys, finding their slots, and holding rows until the watermark releases them
 * in time order.
 */
@NullMarked
package io.millrace.internal.operator.keyed;

import org.jspecify.annotations.NullMarked;
