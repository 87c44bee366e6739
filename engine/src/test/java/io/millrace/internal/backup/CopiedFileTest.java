package io.millrace.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CopiedFileTest {
    /**
     * A byte goes up when it is new, once more in its final piece, and once for each join between. The first join takes 17 updates of the mean
     * growth, and each later one makes a piece 8 times as large. So the bound is 2 and the count of such sizes under 4 MiB: for a mean of 150 kB,
     * there is only 2.55 MB. The last feed brings several final pieces at a time, and only what they leave over goes up twice.
     */
    @ParameterizedTest
    @CsvSource({"100, 7", "5000, 5", "300000, 3", "3000000, 2", "20000000, 1.1"})
    void aGrowingFileHasFewPiecesAndEachByteGoesUpFewTimes(int mostGrowth, double mostUploads) {
        Random random = new Random(mostGrowth);
        CopiedFile file = new CopiedFile("f", 0, 1, List.of());
        long uploaded = 0;
        for (int round = 0; round < 50_000 && file.bytes() < 256 << 20; round++) {
            long bytes = file.bytes() + 1 + random.nextInt(mostGrowth);
            List<Piece> pieces = new ArrayList<>(file.piecesKeptAt(bytes));
            file = new CopiedFile("f", 0, 1, pieces);
            uploaded += bytes - file.bytes();
            while (file.bytes() < bytes) {
                pieces.add(new Piece("f", file.bytes(), (int) Math.min(Piece.MAX_BYTES, bytes - file.bytes()), 0));
            }
            assertThat(pieces.size()).isLessThan(60 + (int) (bytes >> 22));
        }
        assertThat((double) uploaded / file.bytes()).isLessThan(mostUploads);
    }
}
