package io.millrace.connectors.internal.parse;

import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a spreadsheet makes of times when it saves them as it shows them. All this allocates. */
final class SpreadsheetTimes {
    private static final Pattern EXPONENT = Pattern.compile("[1-9]([.,]\\d{1,30})?[eE]\\+?\\d{1,2}");
    private static final Pattern GROUPED = Pattern.compile("[1-9]\\d{0,2}([,.' \u00A0\u202F])\\d{3}(\\1\\d{3}){2,}+");
    private static final Pattern MINUTES = Pattern.compile("[0-5]\\d:[0-5]\\d[.,]\\d");
    private static final Pattern SERIAL = Pattern.compile("[3-6]\\d{4}[.,]\\d+");
    private static final String EXPORT = ". Export the times again, as text like 2024-01-31 09:30:00.125";

    private SpreadsheetTimes() {}

    /** The plain digits of a number with thousands separators, or with an exponent and every digit; or else null. */
    static @Nullable String plain(String text) {
        if (GROUPED.matcher(text).matches()) {
            return text.replaceAll("\\D", "");
        }
        if (!EXPONENT.matcher(text).matches()) {
            return null;
        }
        BigDecimal number = new BigDecimal(text.replace(',', '.'));
        return number.scale() >= 0 ? number.toPlainString() : null;
    }

    /** What a text has lost, to follow it in a sentence, or null if it is none of the lossy forms. */
    static @Nullable Message loss(String text) {
        if (EXPONENT.matcher(text).matches()) {
            return Message.of(
                    "has lost its last digits, as a long number does in a spreadsheet, and no {} can bring them back{}",
                    ReadOption.TIME_FORMAT,
                    EXPORT);
        }
        if (MINUTES.matcher(text).matches()) {
            return Message.of(
                    "has lost its date and hour, as a time does that a spreadsheet shows as mm:ss.0{}", EXPORT);
        }
        if (SERIAL.matcher(text).matches()) {
            return Message.of(
                    "may be a spreadsheet's count of days, which holds no exact time{}. If it counts the seconds of a day, give {} and {}",
                    EXPORT,
                    ReadOption.TIME_FORMAT.to("s"),
                    ReadOption.DATE);
        }
        return null;
    }
}
