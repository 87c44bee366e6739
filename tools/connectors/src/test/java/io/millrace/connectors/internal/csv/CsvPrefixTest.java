package io.millrace.connectors.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.internal.records.Fingerprint;
import io.millrace.connectors.internal.records.Records;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CsvPrefixTest {
    private static final List<String> LINES = List.of("a,1", "é,", " b , 2 ", "", ",", "\"q\",3", "\"two\nlines\",4");
    private static final List<String> BREAKS = List.of("\n", "\r\n", "\r");

    private record Seen(String text, long line, long lengthBytes, int checksum) {}

    @Test
    void theRecordsAfterAnyOtherAreThoseOfAReadingFromTheStart() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 100; round++) {
            StringBuilder csv = new StringBuilder();
            for (int i = 0; i < 12; i++) {
                csv.append(i == 0 ? "" : BREAKS.get(random.nextInt(BREAKS.size())));
                csv.append(LINES.get(random.nextInt(LINES.size())));
            }
            List<Seen> all = read(csv.toString());
            for (int i = 0; i < all.size(); i++) {
                Optional<CsvRecords> rest = after(all.get(i), csv.toString());
                assertThat(rest.isPresent()).isEqualTo(!all.get(i).text().contains("\""));
                if (rest.isPresent()) {
                    assertThat(drain(rest.get())).isEqualTo(all.subList(i + 1, all.size()));
                }
            }
        }
    }

    @Test
    void aChangedShortenedOrLengthenedRecordIsNotPassedOver() throws IOException {
        Seen last = read("a,1\nb,2").get(1);
        assertThat(after(last, "a,1\nb,2")).isPresent();
        for (String other : List.of("a,7\nb,2", "a,1\nb,", "a,1\nb,25\n")) {
            assertThat(after(last, other)).as(other).isEmpty();
        }
    }

    private static Optional<CsvRecords> after(Seen seen, String csv) throws IOException {
        Fingerprint known = new Fingerprint().set(seen.lengthBytes(), seen.checksum());
        return CsvPrefix.passOver(new ByteArrayInputStream(csv.getBytes(UTF_8)), ',', known, seen.line(), () -> false);
    }

    private static List<Seen> read(String csv) throws IOException {
        return drain(new CsvRecords(new ByteArrayInputStream(csv.getBytes(UTF_8)), ','));
    }

    private static List<Seen> drain(Records records) throws IOException {
        List<Seen> seen = new ArrayList<>();
        while (records.next()) {
            Fingerprint fingerprint = records.fingerprint();
            seen.add(new Seen(records.text(), records.line(), fingerprint.lengthBytes(), fingerprint.checksum()));
        }
        return seen;
    }
}
