package io.millrace.internal.legacy;

import io.millrace.internal.plan.Identity;
import io.millrace.internal.plan.Wording;
import java.time.Duration;
import java.util.Optional;

/**
 * Compares today's operators with those of a version 1 checkpoint, which stored a sentence for each in place of its {@link Identity}. The
 * running operator is written as version 1 would have written it, and the two sentences are compared. All of that wording is frozen, here
 * and in {@code version1.properties}.
 *
 * <p>The sentences know nothing of later settings. An identity that gains a property which changes the meaning of its state must add a
 * clause to its template, so that a job which uses the setting matches no old sentence.
 */
public final class Version1Job {
    private static final String SENTENCE = "version_1_sentence";
    private static final Wording WORDING = new Wording("io.millrace.internal.legacy.version1", Version1Job::spell);
    private static final long[] UNIT_NANOS = {
        86_400_000_000_000L, 3_600_000_000_000L, 60_000_000_000L, 1_000_000_000, 1_000_000, 1_000, 1
    };
    private static final String[] UNIT_NAMES = {"d", "h", "m", "s", "ms", "us", "ns"};

    private Version1Job() {}

    /** What stands for a stored sentence. The part's name, such as {@code sink 'bars'}, begins with its kind. */
    public static Identity part(String name, String sentence) {
        return Identity.of(name.substring(0, name.indexOf(' '))).with(SENTENCE, sentence);
    }

    /** The sentence that a part stands for, if it came from {@link #part}. */
    public static Optional<String> sentenceOf(Identity part) {
        return Optional.ofNullable((String) part.properties().get(SENTENCE));
    }

    /** The sentence that version 1 stored for such a part. */
    public static String write(Identity part) {
        return WORDING.of(part);
    }

    /**
     * What must stay the same of a sentence when columns are widened.
     *
     * @param whole whether the columns and computations count too, apart from their widths
     */
    public static String outline(String sentence, boolean whole) {
        return (whole ? sentence : sentence.replaceFirst("(?s)( with |, giving |, as ).*", ""))
                .replaceAll("\\b(decimal\\(\\d+,\\d+\\)|decfloat|int64|float64)", "number")
                .replaceAll("\\btext\\(\\d+\\)", "text");
    }

    private static String spell(Object value) {
        if (value instanceof Duration span) {
            int unit = 0;
            while (span.toNanos() % UNIT_NANOS[unit] != 0) {
                unit++;
            }
            return span.isZero() ? "0s" : span.toNanos() / UNIT_NANOS[unit] + UNIT_NAMES[unit];
        }
        return value instanceof Double number ? Double.toHexString(number) : value.toString();
    }
}
