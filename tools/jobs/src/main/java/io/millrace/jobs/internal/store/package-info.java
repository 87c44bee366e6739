/** What a run keeps in its directory besides the engine's files, and which changes it may resume with. */
@NullMarked
package io.millrace.jobs.internal.store;

import org.jspecify.annotations.NullMarked;
