/** What the command prints: messages, progress, failures and the closing line. */
@NullMarked
package io.millrace.cli.render;

import org.jspecify.annotations.NullMarked;
