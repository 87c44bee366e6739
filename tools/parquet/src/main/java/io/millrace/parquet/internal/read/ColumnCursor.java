package io.millrace.parquet.internal.read;

import static io.millrace.parquet.internal.read.FormatException.require;

import java.io.IOException;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Moves forward through the rows of one column. It holds one page and a dictionary, and unpacks no page that it passes over. */
final class ColumnCursor {
    private static final String WRONG_ENCODING = "a page has an encoding that does not suit it";

    private final Footer footer;
    private final int column;
    private final Field field;
    private final PageReader pages;
    private final Decompressor decompressor = new Decompressor();
    private int group = -1;
    private @Nullable Dictionary dictionary;

    /** For each row of the page, 1 if it has a value and 0 if it is null. A required column has none. */
    private @Nullable RleDecoder levels;

    private @Nullable Decoder decoder;

    /** The next row of the group to be decoded, and the first after the page in hand. */
    private long row;

    private long pageEnd;

    ColumnCursor(Footer footer, int column) {
        this.footer = footer;
        this.column = column;
        field = footer.fields().get(column);
        pages = new PageReader(footer.file());
    }

    /** Decodes some rows of a group, which must follow those of the last call. */
    void read(int ofGroup, long first, int count, StoredValues into) throws IOException {
        if (ofGroup != group) {
            group = ofGroup;
            pages.moveTo(footer.groups().get(group).chunk(column));
            dictionary = null;
            row = 0;
            pageEnd = 0;
        }
        findPage(first);
        while (row < first) {
            decode(into, 0, (int) Math.min(first - row, into.values.length));
        }
        into.clear();
        for (int at = 0; at < count; ) {
            findPage(row);
            int end = at + (int) Math.min(count - at, pageEnd - row);
            byte[] bytes = decode(into, at, end);
            if (end - at == count) {
                into.bytes = bytes;
            } else if (field.isSliced()) {
                into.keep(bytes, at, end);
            }
            at = end;
        }
    }

    /** Decodes the next rows of the page, and returns what their slices point into. */
    private byte[] decode(StoredValues into, int from, int to) throws FormatException {
        int end = levels == null || levels.skipOnes(to - from) ? to : from + markNulls(levels, into, from, to);
        byte[] bytes = Bytes.NONE;
        if (end > from) {
            if (decoder == null) {
                throw new FormatException("a page ends too soon");
            }
            decoder.read(into.values, from, end);
            bytes = decoder.bytes();
        }
        if (end < to) {
            into.hasNulls = true;
            into.spread(from, end, to);
        }
        row += to - from;
        return bytes;
    }

    /** Returns how many of the rows have values. */
    private static int markNulls(RleDecoder levels, StoredValues into, int from, int to) throws FormatException {
        levels.read(into.values, from, to);
        int present = 0;
        for (int i = from; i < to; i++) {
            into.nulls[i] = into.values[i] == 0;
            present += (int) into.values[i];
        }
        return present;
    }

    private void findPage(long wanted) throws IOException {
        while (pageEnd <= wanted) {
            PageHeader header = pages.next();
            DictionaryPageHeader entries = header.getDictionary_page_header();
            if (header.getType() == PageType.DICTIONARY_PAGE && entries != null) {
                require(
                        entries.getEncoding() == Encoding.PLAIN || entries.getEncoding() == Encoding.PLAIN_DICTIONARY,
                        WRONG_ENCODING);
                dictionary = new Dictionary(
                        unpack(pages.body(header), header.getUncompressed_page_size()), entries.getNum_values(), field);
            } else if (header.getType() == PageType.DATA_PAGE && header.isSetData_page_header()) {
                if (enter(header.getData_page_header().getNum_values(), wanted)) {
                    openVersion1(header, header.getData_page_header());
                }
            } else if (header.getType() == PageType.DATA_PAGE_V2 && header.isSetData_page_header_v2()) {
                if (enter(header.getData_page_header_v2().getNum_values(), wanted)) {
                    openVersion2(header, header.getData_page_header_v2());
                }
            } else {
                require(header.getType() == PageType.INDEX_PAGE, "a page's header is incomplete");
            }
        }
    }

    /** Moves to the start of a page of so many rows, and returns whether it has the wanted one. */
    private boolean enter(int rows, long wanted) throws FormatException {
        row = pageEnd;
        pageEnd += rows;
        require(rows >= 0 && pageEnd <= footer.groups().get(group).rows(), "a page has more rows than its group");
        return wanted < pageEnd;
    }

    private void openVersion1(PageHeader header, DataPageHeader data) throws IOException {
        PageBytes page = unpack(pages.body(header), header.getUncompressed_page_size());
        if (field.isOptional()) {
            require(data.getDefinition_level_encoding() == Encoding.RLE, WRONG_ENCODING);
            levels = new RleDecoder(page.split(page.readInt()), 1);
        }
        decoder = decoder(data.getEncoding(), page);
    }

    /** Here the levels are not compressed, and the values need not be. */
    private void openVersion2(PageHeader header, DataPageHeaderV2 data) throws IOException {
        PageBytes page = pages.body(header);
        page.take(data.getRepetition_levels_byte_length());
        PageBytes definitions = page.split(data.getDefinition_levels_byte_length());
        levels = field.isOptional() ? new RleDecoder(definitions, 1) : null;
        int size = header.getUncompressed_page_size() - (header.getCompressed_page_size() - page.remaining());
        require(size >= 0, "a page has a wrong size");
        boolean isCompressed = !data.isSetIs_compressed() || data.isIs_compressed();
        decoder = decoder(data.getEncoding(), isCompressed ? unpack(page, size) : page);
    }

    private PageBytes unpack(PageBytes page, int size) throws IOException {
        return decompressor.unpack(footer.groups().get(group).chunk(column).codec(), page, size);
    }

    /** A page of nothing but nulls may have no bytes for its values, and then has no decoder. */
    private @Nullable Decoder decoder(Encoding encoding, PageBytes page) throws IOException {
        if (page.remaining() == 0) {
            return null;
        }
        Type physical = field.physical();
        return switch (encoding) {
            case PLAIN -> new PlainDecoder(page, field);
            case PLAIN_DICTIONARY, RLE_DICTIONARY -> {
                if (dictionary == null) {
                    throw new FormatException("a dictionary is missing");
                }
                yield dictionary.decoder(page);
            }
            case RLE -> {
                require(physical == Type.BOOLEAN, WRONG_ENCODING);
                yield new RleDecoder(page.split(page.readInt()), 1);
            }
            case DELTA_BINARY_PACKED -> {
                require(physical == Type.INT32 || physical == Type.INT64, WRONG_ENCODING);
                yield new DeltaDecoder(page, physical == Type.INT32);
            }
            case DELTA_LENGTH_BYTE_ARRAY -> {
                require(physical == Type.BYTE_ARRAY, WRONG_ENCODING);
                yield new DeltaLengthDecoder(page);
            }
            case DELTA_BYTE_ARRAY -> {
                require(field.isSliced(), WRONG_ENCODING);
                yield new PrefixDecoder(page, field.width());
            }
            case BYTE_STREAM_SPLIT -> PlainDecoder.ofStreams(page, field);
            default -> throw new FormatException(WRONG_ENCODING);
        };
    }
}
