package io.millrace.connectors.internal.parse;

import java.time.Instant;
import java.time.ZoneId;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The abbreviations that markets use for one offset only. CST, IST and BST each stand for several. */
enum ZoneWord {
    EST("America/New_York", -5),
    EDT("America/New_York", -4),
    CDT("America/Chicago", -5),
    PST("America/Los_Angeles", -8),
    PDT("America/Los_Angeles", -7),
    CET("Europe/Berlin", 1),
    CEST("Europe/Berlin", 2),
    HKT("Asia/Hong_Kong", 8),
    SGT("Asia/Singapore", 8),
    JST("Asia/Tokyo", 9),
    KST("Asia/Seoul", 9);

    private static final ZoneWord[] ALL = values();

    private final String word = name().toLowerCase(Locale.ROOT);
    private final ZoneId region;
    final int offsetSeconds;

    ZoneWord(String region, int hours) {
        this.region = ZoneId.of(region);
        offsetSeconds = hours * 3600;
    }

    static @Nullable ZoneWord take(ByteCursor in) {
        for (ZoneWord zone : ALL) {
            if (in.takeWord(zone.word)) {
                return zone;
            }
        }
        return null;
    }

    /** Some write EST all year for the time of New York, and some mean it, so in July it could be either. */
    boolean isInForceAt(long nanos) {
        return region.getRules().getOffset(Instant.EPOCH.plusNanos(nanos)).getTotalSeconds() == offsetSeconds;
    }
}
