package io.millrace.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CopiedFileTest {
    @ParameterizedTest
    @CsvSource({"100, 8", "5000, 6", "300000, 3", "3000000, 2", "20000000, 1.1"})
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
