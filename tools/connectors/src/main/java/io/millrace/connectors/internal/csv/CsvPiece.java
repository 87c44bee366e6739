package io.millrace.connectors.internal.csv;

import io.millrace.connectors.internal.parse.AsciiDigits;
import io.millrace.connectors.internal.records.CutLines;
import io.millrace.connectors.internal.records.Divisible;
import io.millrace.connectors.internal.records.RecordView;
import io.millrace.connectors.internal.records.Records;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.IntFunction;

/** Some lines of CSV, read with rows of its own that take no detour. */
final class CsvPiece extends RecordView implements Divisible.Piece {
    private final CsvRows main;
    private final CsvRows rows;
    private final CsvRecords csv;
    private final SimpleLines simple;
    private int spareCells;
    private boolean plain;

    CsvPiece(CsvRows main, CsvFormat format) {
        this.main = main;
        csv = new CsvRecords(InputStream.nullInputStream(), format.delimiter());
        rows = new CsvRows(csv, format);
        simple = new SimpleLines(format.delimiter());
        over(rows);
    }

    @Override
    public void restart(byte[] text, int from, int to) {
        csv.window().show(text, to);
        csv.cutter().goOnFrom(from, 0);
        spareCells = main.spareCells;
    }

    @Override
    public void cutSimple(CutLines into, IntFunction<Records> shown) {
        if (spareCells == CsvFormat.UNKNOWN) {
            return;
        }
        byte[] text = csv.window().bytes();
        simple.cut(text, (int) csv.window().filled(), into);
        for (int record = 0; record < into.count; record++) {
            into.odd[record] =
                    !AsciiDigits.isDigit(text[into.starts[record]]) && !rows.isPlainlyRow(shown.apply(record));
        }
        csv.cutter().goOnFrom(into.borders[into.count], into.count);
    }

    @Override
    public boolean next() throws IOException {
        if (!csv.next() || csv.isCutShort()) {
            return false;
        }
        rows.spareCells = spareCells;
        plain = rows.takeOrdinary() && rows.spareCells == spareCells && csv.fault() == null && csv.line() == endLine();
        return true;
    }

    @Override
    public byte[] bytes() {
        return csv.bytes();
    }

    @Override
    public int start(int cell) {
        return csv.start(cell);
    }

    @Override
    public int end(int cell) {
        return csv.end(cell);
    }

    @Override
    public boolean isPlain() {
        return plain;
    }

    @Override
    public int startIndex() {
        return csv.window().recordStart();
    }

    @Override
    public int endIndex() {
        return (int) csv.window().recordEnd();
    }

    @Override
    public long endLine() {
        return csv.cutter().endLine();
    }
}
