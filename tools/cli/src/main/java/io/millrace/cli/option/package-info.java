/** The options of the commands, with their help. */
@NullMarked
package io.millrace.cli.option;

import org.jspecify.annotations.NullMarked;
