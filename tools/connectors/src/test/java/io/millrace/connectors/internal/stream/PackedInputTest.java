package io.millrace.connectors.internal.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackedInputTest {
    private static final String TEXT = "time,symbol,price\n1704187800,TCS,0.85\n";
    private static final Charset WINDOWS = Charset.forName("windows-1252");

    @ParameterizedTest
    @ValueSource(ints = {1, 9, 512, 200_000})
    void gzipMembersMayBeFollowedByZerosAndByNothingElse(int zeros) throws IOException {
        byte[] padded = join(gzip(TEXT), gzip(""), gzip(TEXT), new byte[zeros]);
        assertThat(unpacked(padded)).isEqualTo(TEXT + TEXT);
        assertThatThrownBy(() -> unpacked(join(padded, gzip(TEXT)))).hasMessageContaining("gzip data is damaged");
    }

    @Test
    void aFlushedLineOfGzipIsGivenWithoutWaitingForMore() throws IOException {
        ByteArrayOutputStream sent = new ByteArrayOutputStream();
        GZIPOutputStream feed = new GZIPOutputStream(sent, true);
        feed.write(TEXT.getBytes(UTF_8));
        feed.flush();
        byte[] line = new byte[4096];
        int count = Compression.undo(silentAfter(sent.toByteArray())).read(line);
        assertThat(new String(line, 0, count, UTF_8)).isEqualTo(TEXT);
    }

    @ParameterizedTest
    @ValueSource(bytes = {0x50, 0x57, 0x5F})
    void zstdMayHaveSkippableFramesAnywhere(byte kind) throws IOException {
        byte[] skippable = {kind, 0x2A, 0x4D, 0x18, 2, 0, 0, 0, 'h', 'i'};
        byte[] frame = Zstd.compress(TEXT.getBytes(UTF_8));
        assertThat(unpacked(join(skippable, frame, skippable, frame, skippable)))
                .isEqualTo(TEXT + TEXT);
    }

    @Test
    void aStreamedZipIsReadThoughItsMembersAreStored() throws IOException {
        assertThat(members(streamedStoredZip(TEXT), name -> {})).containsExactly("t " + TEXT);
    }

    @Test
    void aStreamedStoredZipThatIsCutShortAnywhereIsAnError() {
        byte[] whole = streamedStoredZip(TEXT);
        for (int length = 4; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> members(cut, name -> {}), "%d bytes", length)
                    .hasMessageContaining("cut short");
        }
    }

    @Test
    void aMemberWithAChangedByteIsAnError() {
        byte[] zip = streamedStoredZip(TEXT);
        zip[60]++;
        assertThatThrownBy(() -> members(zip, name -> {})).hasMessageContaining("wrong checksum");
    }

    @Test
    void aMemberNamedForAnIndexIsReadAndHiddenFilesAreNot() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (String name : List.of(
                    ".DS_Store",
                    ".SPX.csv",
                    "._.SPX.csv",
                    "__MACOSX/a.csv",
                    "d/.VIX.jsonl",
                    "d/._x",
                    "d/.gitignore",
                    ".DJI",
                    ".ndx.dat",
                    "NOTICE.csv",
                    "README.txt")) {
                zip.putNextEntry(new ZipEntry(name));
                zip.write('x');
            }
        }
        List<String> passedOver = new ArrayList<>();
        assertThat(members(bytes.toByteArray(), passedOver::add))
                .containsExactly(".SPX.csv x", "d/.VIX.jsonl x", ".DJI x", ".ndx.dat x", "NOTICE.csv x");
        assertThat(passedOver).containsExactly("d/.gitignore", "README.txt");
    }

    @Test
    void archivesThatWereJoinedAreAllRead() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (String name : List.of("a.csv", "b.csv", "c.csv")) {
            try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
                zip.setComment(name.equals("b.csv") ? "a comment" : "");
                zip.putNextEntry(new ZipEntry(name));
                zip.write('x');
            }
        }
        assertThat(members(join(bytes.toByteArray(), new byte[512]), name -> {}))
                .containsExactly("a.csv x", "b.csv x", "c.csv x");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Nestlé", "ÉÉ", "A\u00A0B", "€STR", "ß"})
    void theFirstLetterBeyondAsciiDecidesTheEncodingHoweverLateItComes(String symbol) throws IOException {
        String text = TEXT.repeat(20_000) + symbol;
        for (Charset charset : List.of(UTF_8, WINDOWS)) {
            List<Charset> noted = new ArrayList<>();
            InputStream utf8 =
                    Utf8Stream.of(new ByteArrayInputStream(text.getBytes(charset)), () -> noted.add(WINDOWS));
            assertThat(utf8.readAllBytes()).isEqualTo(text.getBytes(UTF_8));
            assertThat(noted).hasSize(charset.equals(WINDOWS) ? 1 : 0);
        }
    }

    @Test
    void utf16ThatEndsWithinACharacterIsAnError() {
        byte[] whole = TEXT.getBytes(StandardCharsets.UTF_16);
        assertThatThrownBy(() -> Utf8Stream.of(new ByteArrayInputStream(whole, 0, whole.length - 1), () -> {})
                        .readAllBytes())
                .hasMessageContaining("cut short");
    }

    private static InputStream silentAfter(byte[] bytes) {
        return Peeked.prepend(bytes, bytes.length, new InputStream() {
            @Override
            public int read() {
                throw new AssertionError("more was asked for");
            }

            @Override
            public int read(byte[] into, int offset, int length) {
                return read();
            }
        });
    }

    private static String unpacked(byte[] bytes) throws IOException {
        try (InputStream in = Compression.undo(new ByteArrayInputStream(bytes))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private static List<String> members(byte[] bytes, Consumer<String> passedOver) throws IOException {
        List<String> found = new ArrayList<>();
        try (ZipMembers zip = new ZipMembers(new ByteArrayInputStream(bytes), passedOver)) {
            for (InputStream member = zip.next(); member != null; member = zip.next()) {
                found.add(zip.name() + " " + new String(member.readAllBytes(), UTF_8));
            }
        }
        return found;
    }

    /** One member named t, whose checksum and sizes follow it, as a program leaves them that zips into a pipe. */
    private static byte[] streamedStoredZip(String text) {
        byte[] data = text.getBytes(UTF_8);
        CRC32 crc = new CRC32();
        crc.update(data);
        ByteBuffer zip = ByteBuffer.allocate(116 + data.length).order(ByteOrder.LITTLE_ENDIAN);
        zip.putInt(0x0403_4B50)
                .putChar((char) 20)
                .putChar((char) 8)
                .position(26)
                .putInt(1)
                .put((byte) 't')
                .put(data);
        zip.putInt(0x0807_4B50).putInt((int) crc.getValue()).putInt(data.length).putInt(data.length);
        int directory = zip.position();
        zip.putInt(0x0201_4B50).putInt(20 << 16).putInt(8).putInt(0).putInt((int) crc.getValue());
        zip.putInt(data.length)
                .putInt(data.length)
                .putInt(1)
                .position(directory + 46)
                .put((byte) 't');
        return zip.putInt(0x0605_4B50)
                .putInt(0)
                .putInt(0x1_0001)
                .putInt(47)
                .putInt(directory)
                .array();
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    private static byte[] join(byte[]... parts) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Arrays.stream(parts).forEach(bytes::writeBytes);
        return bytes.toByteArray();
    }
}
