package io.millrace.connectors.internal.layout.checks;

import static io.millrace.connectors.internal.parse.TimeParser.UNREADABLE;

import io.millrace.connectors.internal.layout.RowCheck;
import io.millrace.connectors.internal.layout.names.InstrumentNames;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks an archive with no column of symbols. One instrument's files follow each other in time, so files that overlap may be
 * several instruments.
 */
final class MemberOverlapCheck implements RowCheck {
    /** The members that have been read, by their earliest time. */
    private final NavigableMap<Long, Member> earlier = new TreeMap<>();

    private Member inHand = new Member("", new TimeRange());

    /** The earlier members that lie just before and after its first row, which are the first that it could reach. */
    private List<Member> neighbours = List.of();

    private record Member(String name, TimeRange range) {}

    @Override
    public @Nullable Message doubt(Records record, long time) {
        if (time == UNREADABLE || record.member().isEmpty()) {
            return null;
        }
        if (!record.member().equals(inHand.name())) {
            if (!inHand.range().isEmpty()) {
                earlier.putIfAbsent(inHand.range().earliest(), inHand);
            }
            inHand = new Member(record.member(), new TimeRange());
            neighbours = Stream.of(earlier.lowerEntry(time), earlier.floorEntry(time), earlier.higherEntry(time))
                    .filter(Objects::nonNull)
                    .map(Map.Entry::getValue)
                    .toList();
        }
        inHand.range().add(time);
        for (int i = 0; i < neighbours.size(); i++) {
            if (inHand.range().overlaps(neighbours.get(i).range())) {
                return overlap(
                        Excerpt.of(neighbours.get(i).name()),
                        InstrumentNames.optionToTellApart(
                                inHand.name(), neighbours.get(i).name()));
            }
        }
        return null;
    }

    static Message overlap(String other, Message option) {
        return Message.of(
                "its times overlap those of {}, so they may be two instruments. Give {} to tell them apart, or {} if they are one",
                other,
                option,
                ReadOption.NAME.to("SYMBOL"));
    }
}
