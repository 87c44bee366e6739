package io.millrace.connectors.internal.input;

import static io.millrace.connectors.internal.input.TcpRun.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.RowInput;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.internal.tcp.ListeningPort;
import io.millrace.connectors.internal.tcp.TcpAddress;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.ReadOptions;
import io.millrace.extension.Reject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TcpInputTest {
    private static final String HEADER = "time,symbol,price,size\n";
    private static final String SWAPPED = "time,symbol,size,price\n";
    private static final String ROW = "1704187800,A,1.5,2\n";

    @TempDir
    Path folder;

    @Test
    void anAddressIsLoopbackUnlessItNamesAHost() {
        for (String address : List.of("tcp://9000", "tcp://:9000", "tcp://127.0.0.1:9000/")) {
            assertThat(InputSources.parse(address).name()).isEqualTo("tcp://127.0.0.1:9000");
        }
        assertThat(InputSources.parse("tcp://[::1]:9000").name()).isEqualTo("tcp://[::1]:9000");
        for (String address : List.of("tcp://", "tcp://localhost", "tcp://:65536", "tcp://:9000/x", "tcp://::1:9")) {
            assertThatThrownBy(() -> InputSources.parse(address))
                    .isInstanceOf(LayoutException.class)
                    .hasMessageContaining("tcp://HOST:PORT");
        }
    }

    @Test
    void eachRowIsPublishedAtOnceAndALineInPiecesMixesWithNoOther() throws Exception {
        try (TcpRun run = new TcpRun()) {
            Socket first = run.connect(HEADER + ROW + "1704187801,A,12");
            assertThat(run.row()).isEqualTo("A 1.5 2");
            run.connect("\uFEFFTime,Symbol,Price,Size\r\n,,,\r\n1704187801,\"B,\"\"é\",3,4\r\n");
            assertThat(run.row()).isEqualTo("B,\"é 3 4");
            run.connect("1704187801,C,5,6\n").close();
            assertThat(run.row()).isEqualTo("C 5 6");
            send(first, "34,7\n");
            assertThat(run.row()).isEqualTo("A 1234 7");
        }
    }

    @Test
    void aLineCutOffByADisconnectIsRejectedUnderItsSendersName() throws Exception {
        try (TcpRun run = new TcpRun()) {
            Socket leaver = run.connect(HEADER + "1704187800,A,1.5,20");
            int leaverPort = leaver.getLocalPort();
            leaver.close();
            Reject reject = run.reject();
            assertThat(reject.input()).endsWith(" from 127.0.0.1:" + leaverPort);
            assertThat(reject.line()).isEqualTo(2);
            assertThat(reject.cause()).contains("cut off");
            assertThat(reject.text()).isEqualTo("1704187800,A,1.5,20");
            run.connect(ROW);
            assertThat(run.row()).isEqualTo("A 1.5 2");
        }
    }

    @Test
    void anOpenQuoteOrAnOverlongLineCostsOnlyThatLine() throws Exception {
        try (TcpRun run = new TcpRun()) {
            Socket sender = run.connect("\"debris\n" + HEADER + "1704187800,\"A,1,1\n" + ROW);
            assertThat(run.reject().cause()).contains("quote");
            assertThat(run.reject().cause()).contains("quote");
            assertThat(run.row()).isEqualTo("A 1.5 2");
            send(sender, "1704187800,A,1," + "1".repeat(300_000));
            assertThat(run.reject().cause()).contains("limit of 64 KiB");
            send(sender, "1704187800,TAIL,1,1\n1704187800,B,1,1\n");
            assertThat(run.row()).isEqualTo("B 1 1");
        }
    }

    @Test
    void aHeaderInAnotherOrderIsHonouredAndThenEverySenderNeedsOne() throws Exception {
        try (TcpRun run = new TcpRun()) {
            Socket first = run.connect(HEADER + ROW);
            assertThat(run.row()).isEqualTo("A 1.5 2");
            run.connect("venue,size,price,symbol,time\nX,7,2.5,B,1704187800\n7,2.5,B,1704187800\n");
            assertThat(run.row()).isEqualTo("B 2.5 7");
            assertThat(run.reject().cause()).contains("4 fields instead of 5");
            send(first, ROW + SWAPPED + ROW);
            assertThat(run.row()).isEqualTo("A 1.5 2");
            assertThat(run.row()).isEqualTo("A 2 1.5");
            run.connect(ROW);
            assertThat(run.reject().cause()).contains("no header", "time,symbol,price,size");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"ts,ticker,qty,px", "time,symbol,qty,price", "time;symbol;size;price", "time,price,price,size"})
    void rowsUnderAHeaderOfOtherColumnsAreRejectedUntilARightOneComes(String other) throws Exception {
        try (TcpRun run = new TcpRun()) {
            Socket first = run.connect(HEADER + ROW);
            assertThat(run.row()).isEqualTo("A 1.5 2");
            for (Socket sender : List.of(run.connect(""), first)) {
                send(sender, other + "\n" + ROW + HEADER + "1704187800,B,1,1\n");
                assertThat(run.reject().text()).isEqualTo(other);
                assertThat(run.reject().cause()).contains("under a header", "time,symbol,price,size");
                assertThat(run.row()).isEqualTo("B 1 1");
            }
        }
    }

    @Test
    void withNamedColumnsThereIsNoHeader() throws Exception {
        ReadOptions named = ReadOptions.NONE.with(ReadOption.COLUMNS, List.of("time", "symbol", "price", "size"));
        try (TcpRun run = new TcpRun(named, engine -> {})) {
            run.connect(ROW);
            assertThat(run.row()).isEqualTo("A 1.5 2");
            run.connect(HEADER + ROW);
            assertThat(run.reject().column()).isEqualTo("time");
            assertThat(run.row()).isEqualTo("A 1.5 2");
            run.connect(SWAPPED + ROW);
            assertThat(run.reject().cause()).contains("another order than ReadOption.COLUMNS");
            assertThat(run.reject().cause()).contains("another order than ReadOption.COLUMNS");
        }
    }

    @Test
    void jsonLinesAreReadByKeyAndABrokenOneCostsOnlyItself() throws Exception {
        String row = "{'time':1704187800,'symbol':'A','price':1.5,'size':2}".replace('\'', '"');
        try (TcpRun run = new TcpRun()) {
            Socket first = run.connect("# feed\n" + row + "\n");
            assertThat(run.row()).isEqualTo("A 1.5 2");
            run.connect("{'size':'7','price':3,'symbol':'B','time':1704187800} \n".replace('\'', '"'));
            assertThat(run.row()).isEqualTo("B 3 7");
            for (String broken : List.of(
                    "{\"time\":\"17", "{\"time\":}", "1,2", "{\"a\":" + "[".repeat(99) + "]".repeat(99) + "}")) {
                send(first, broken + "\n" + row + row.replace('A', 'C') + "\n");
                assertThat(run.reject().text()).isEqualTo(broken);
                assertThat(run.row()).isEqualTo("A 1.5 2");
                assertThat(run.row()).isEqualTo("C 1.5 2");
            }
        }
    }

    @Test
    void everyRowOfALineThatWrapsSeveralIsRead() throws Exception {
        String line =
                "{'data':[{'time':1704187800,'symbol':'A','price':1},{'time':1704187800,'symbol':'B','price':2}]}\n";
        try (TcpRun run = new TcpRun()) {
            for (int sender = 0; sender < 2; sender++) {
                run.connect(line.replace('\'', '"'));
                assertThat(run.row()).isEqualTo("A 1 null");
                assertThat(run.row()).isEqualTo("B 2 null");
            }
        }
    }

    @Test
    void sendersAtOnceLoseNothingAndKeepTheirOwnOrder() throws Exception {
        int rows = 5000;
        List<String> symbols = List.of("A", "B", "C", "D");
        try (TcpRun run = new TcpRun(ReadOptions.NONE, engine -> engine.workers(1))) {
            for (String symbol : symbols) {
                Socket sender = run.connect("");
                String text = IntStream.range(0, rows)
                        .mapToObj(i -> "1704187800," + symbol + ",1," + i + "\n")
                        .collect(Collectors.joining("", HEADER, ""));
                new Thread(() -> sendAll(sender, text)).start();
            }
            int[] next = new int[symbols.size()];
            for (int i = 0; i < rows * symbols.size(); i++) {
                String row = run.row();
                assertThat(row).endsWith(" 1 " + next[row.charAt(0) - 'A']++);
            }
        }
    }

    private static void sendAll(Socket sender, String text) {
        try (sender) {
            send(sender, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void afterARestartTheSameFirstRowIsANewRow() throws Exception {
        Reading last = null;
        for (String rest : List.of("1704187800,B,1,1\n", "1704187800,C,1,1\n")) {
            try (TcpRun run = new TcpRun(ReadOptions.NONE, engine -> engine.directory(folder))) {
                run.connect(HEADER + ROW + rest);
                assertThat(run.row()).isEqualTo("A 1.5 2");
                assertThat(run.row()).startsWith(rest.substring(11, 12));
                last = run.reading();
            }
        }
        assertThat(last.replay(folder).rows)
                .extracting(row -> row.charAt(row.indexOf(' ') + 1))
                .containsExactly('A', 'B', 'A', 'C');
    }

    @Test
    void afterARestartWithAnotherOrderASenderNeedsAHeader() throws Exception {
        try (TcpRun run = new TcpRun(ReadOptions.NONE, engine -> engine.directory(folder))) {
            run.connect(HEADER + ROW);
            assertThat(run.row()).isEqualTo("A 1.5 2");
        }
        try (TcpRun run = new TcpRun(ReadOptions.NONE, engine -> engine.directory(folder))) {
            run.connect(SWAPPED + ROW);
            assertThat(run.row()).isEqualTo("A 2 1.5");
            run.connect(ROW);
            assertThat(run.reject().cause()).contains("no header");
        }
    }

    @Test
    void aFirstSenderWithNoHeaderIsAdvisedAndThePortIsLetGo() throws Exception {
        ListeningPort port = ((TcpAddress) InputSources.parse("tcp://0")).listen();
        assertThatThrownBy(() -> new Reading(InputSources.parse(port.url())))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll(port.url(), "in use");
        InetSocketAddress address = port.address();
        RowInput.Builder input = RowInput.builder().from(port.url()).select(Reading.TRADES);
        port.socket().close();
        input.onListening(url -> assertThatCode(() -> {
                    try (Socket sender = new Socket(address.getAddress(), address.getPort())) {
                        send(sender, ROW);
                    }
                })
                .doesNotThrowAnyException());
        assertThatThrownBy(input::open).isInstanceOf(LayoutException.class).hasMessageContaining("ReadOption.COLUMNS");
        assertThatCode(() -> new ServerSocket(address.getPort(), 1, address.getAddress()).close())
                .doesNotThrowAnyException();
    }
}
