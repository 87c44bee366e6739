package io.millrace.connectors.input;

import io.millrace.diagnostic.Setting;
import org.jspecify.annotations.Nullable;

/**
 * Says that an input's rows may replace or cancel earlier ones. The pipeline does that, and the reader gives it what it needs: a source that is read by
 * role also gets the id, as text, and each column that a condition names. A cancel needs no price or size.
 *
 * @param id the column that a row shares with those that replace or cancel it
 * @param cancel the condition that cancels meet, if there are any
 */
public record InputCorrections(String id, @Nullable InputCondition cancel) {
    /** The setting that messages advise for the column of ids. */
    public static final Setting ID = new Setting("id", "corrections");

    /** The setting that messages advise for the condition of cancels. */
    public static final Setting CANCEL = new Setting("cancel", "corrections");
}
