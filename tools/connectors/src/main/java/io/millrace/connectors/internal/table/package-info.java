/** What every opened input shares: its columns and records, the settings that it is read with, and its journaled position. */
@NullMarked
package io.millrace.connectors.internal.table;

import org.jspecify.annotations.NullMarked;
