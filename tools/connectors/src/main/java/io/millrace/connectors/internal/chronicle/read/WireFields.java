package io.millrace.connectors.internal.chronicle.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static net.openhft.chronicle.wire.BinaryWireCode.BYTES_LENGTH16;
import static net.openhft.chronicle.wire.BinaryWireCode.BYTES_LENGTH32;
import static net.openhft.chronicle.wire.BinaryWireCode.BYTES_LENGTH8;
import static net.openhft.chronicle.wire.BinaryWireCode.COMMENT;
import static net.openhft.chronicle.wire.BinaryWireCode.DATE;
import static net.openhft.chronicle.wire.BinaryWireCode.DATE_TIME;
import static net.openhft.chronicle.wire.BinaryWireCode.EVENT_NAME;
import static net.openhft.chronicle.wire.BinaryWireCode.FALSE;
import static net.openhft.chronicle.wire.BinaryWireCode.FIELD_NAME0;
import static net.openhft.chronicle.wire.BinaryWireCode.FIELD_NAME31;
import static net.openhft.chronicle.wire.BinaryWireCode.FIELD_NAME_ANY;
import static net.openhft.chronicle.wire.BinaryWireCode.FIELD_NUMBER;
import static net.openhft.chronicle.wire.BinaryWireCode.FLOAT32;
import static net.openhft.chronicle.wire.BinaryWireCode.HINT;
import static net.openhft.chronicle.wire.BinaryWireCode.I64_ARRAY;
import static net.openhft.chronicle.wire.BinaryWireCode.INT64_0x;
import static net.openhft.chronicle.wire.BinaryWireCode.NULL;
import static net.openhft.chronicle.wire.BinaryWireCode.PADDING;
import static net.openhft.chronicle.wire.BinaryWireCode.PADDING32;
import static net.openhft.chronicle.wire.BinaryWireCode.STRING_0;
import static net.openhft.chronicle.wire.BinaryWireCode.STRING_ANY;
import static net.openhft.chronicle.wire.BinaryWireCode.TIME;
import static net.openhft.chronicle.wire.BinaryWireCode.TRUE;
import static net.openhft.chronicle.wire.BinaryWireCode.TYPE_LITERAL;
import static net.openhft.chronicle.wire.BinaryWireCode.TYPE_PREFIX;
import static net.openhft.chronicle.wire.BinaryWireCode.U8_ARRAY;
import static net.openhft.chronicle.wire.BinaryWireCode.UINT8;
import static net.openhft.chronicle.wire.BinaryWireCode.UUID;
import static net.openhft.chronicle.wire.BinaryWireCode.ZONED_DATE_TIME;

import io.millrace.connectors.internal.chronicle.QueueCursor;
import io.millrace.connectors.internal.chronicle.read.DocumentCutter.UnreadableDocumentException;
import io.millrace.connectors.internal.records.MutableBytes;
import java.util.function.Consumer;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.wire.Wire;
import net.openhft.chronicle.wire.WireType;

/**
 * Walks the fields of a document of Chronicle's binary wire, and spells their values. It skips type prefixes, and so loads no class that a
 * document names. A nested field's name is its path, as in {@code bid.price}.
 */
final class WireFields {
    /** The field that holds a method writer's event, whose argument has the other fields. */
    private static final byte[] EVENT = "event".getBytes(UTF_8);

    /** What a method writer may put before each event. */
    private static final MutableBytes HISTORY = new MutableBytes().add("history");

    private static final MutableBytes NUMBERED_HISTORY = new MutableBytes().add("-1");
    private static final int MOST_ELEMENTS = 10;
    private static final int MOST_DEPTH = 16;

    private final CellTexts values;
    private final Consumer<MutableBytes> visitor;
    private final MutableBytes path = new MutableBytes();
    private byte[] array = {};
    private Bytes<byte[]> in = Bytes.wrapForRead(array);
    private Wire wire = WireType.BINARY_LIGHT.apply(in);

    /** @param visitor is given each field's name once its value has been added to {@code values}, and must assign that */
    WireFields(CellTexts values, Consumer<MutableBytes> visitor) {
        this.values = values;
        this.visitor = visitor;
    }

    /** @throws UnreadableDocumentException unless the document consists of named fields */
    void walk(QueueCursor document) {
        if (array != document.bytes()) {
            array = document.bytes();
            in = Bytes.wrapForRead(array);
            in.singleThreadedCheckDisabled(true);
            wire = WireType.BINARY_LIGHT.apply(in);
        }
        in.readPositionRemaining(0, document.length());
        values.clear();
        path.keep(0);
        try {
            outermost();
        } catch (RuntimeException e) {
            throw new UnreadableDocumentException("is no self-describing document of Chronicle's binary wire");
        }
    }

    private void outermost() {
        for (boolean isFirst = true; hasMore(); ) {
            boolean isEvent = in.peekUnsignedByte() == EVENT_NAME || in.peekUnsignedByte() == FIELD_NUMBER;
            boolean isNamed = name();
            long end = nestedEnd();
            require(isNamed || end >= 0);
            if (isEvent && end >= 0 && (path.equals(HISTORY) || path.equals(NUMBERED_HISTORY))) {
                in.readPosition(end);
                path.keep(0);
                continue;
            }
            if (end >= 0 && isFirst && (isEvent || !isNamed || in.readLimit() - end < Integer.BYTES)) {
                unwrap(isNamed);
            }
            value(end, 0);
            path.keep(0);
            isFirst = false;
        }
    }

    /** Lets the fields of an object that is the whole document go by their own names. */
    private void unwrap(boolean isNamed) {
        if (isNamed) {
            for (int at = 0; at < path.size(); at++) {
                values.addCharacter(path.bytes()[at] & 0xFF);
            }
            visitor.accept(path.keep(0).add(EVENT, 0, EVENT.length));
        }
        path.keep(0);
    }

    /** @param end where the value ends if it is nested, and otherwise negative */
    private void value(long end, int depth) {
        if (end < 0) {
            scalar();
            visitor.accept(path);
            return;
        }
        require(depth < MOST_DEPTH);
        long outerLimit = in.readLimit();
        int outerPath = path.size();
        in.readLimit(end);
        for (int element = 0; hasMore() && !isArrayOfBytesOrWords(); element++) {
            if (path.keep(outerPath).size() > 0) {
                path.add('.');
            }
            if (!name()) {
                require(outerPath > 0);
                if (element >= MOST_ELEMENTS) {
                    break;
                }
                path.add('0' + element);
            }
            value(nestedEnd(), depth + 1);
        }
        in.readLimit(outerLimit).readPosition(end);
    }

    private boolean isArrayOfBytesOrWords() {
        return in.peekUnsignedByte() == U8_ARRAY || in.peekUnsignedByte() == I64_ARRAY;
    }

    /** Skips padding, comments and type prefixes, and returns whether anything follows. */
    private boolean hasMore() {
        while (in.readRemaining() > 0) {
            switch (in.peekUnsignedByte()) {
                case PADDING -> in.readSkip(1);
                case PADDING32 -> take(in.readSkip(1).readUnsignedInt());
                case COMMENT, HINT, TYPE_PREFIX -> take(in.readSkip(1).readStopBit());
                default -> {
                    return true;
                }
            }
        }
        return false;
    }

    /** Adds the next field's name to the path, and returns false if a value comes without one. */
    private boolean name() {
        int code = in.peekUnsignedByte();
        if (code == FIELD_NUMBER) {
            path.add(Long.toString(in.readSkip(1).readStopBit()));
        } else if (code == FIELD_NAME_ANY || code == EVENT_NAME || (code >= FIELD_NAME0 && code <= FIELD_NAME31)) {
            in.readSkip(1);
            int from = take(code >= FIELD_NAME0 ? code - FIELD_NAME0 : in.readStopBit());
            path.add(array, from, (int) in.readPosition());
        } else {
            return false;
        }
        return true;
    }

    /** Enters the next value and returns its end, if it is an object or a sequence; and otherwise returns -1. */
    private long nestedEnd() {
        require(hasMore());
        long length = switch (in.peekUnsignedByte()) {
            case BYTES_LENGTH8 -> in.readSkip(1).readUnsignedByte();
            case BYTES_LENGTH16 -> in.readSkip(1).readUnsignedShort();
            case BYTES_LENGTH32 -> in.readSkip(1).readUnsignedInt();
            default -> -1;
        };
        require(length <= in.readRemaining());
        return length < 0 ? -1 : in.readPosition() + length;
    }

    private void scalar() {
        int code = in.peekUnsignedByte();
        switch (code) {
            case NULL -> in.readSkip(1);
            case TRUE, FALSE -> values.addText(Boolean.toString(in.readUnsignedByte() == TRUE));
            case UUID -> values.addText(wire.getValueIn().uuid().toString());
            case STRING_ANY, TIME, DATE, DATE_TIME, TYPE_LITERAL ->
                text(in.readSkip(1).readStopBit());
            case ZONED_DATE_TIME -> timeWithoutRegion();
            default -> {
                if (code >= STRING_0) {
                    text(in.readUnsignedByte() - STRING_0);
                } else if (code >= FLOAT32 && code < UUID) {
                    values.addDouble(wire.getValueIn().float64());
                } else {
                    require(code >= UINT8 && code <= INT64_0x);
                    values.addLong(wire.getValueIn().int64());
                }
            }
        }
    }

    /** The offset says all of the instant that {@code [Europe/London]} after it would. */
    private void timeWithoutRegion() {
        for (int at = take(in.readSkip(1).readStopBit()); at < in.readPosition() && array[at] != '['; at++) {
            values.text.add(array[at]);
        }
    }

    /** Joins the surrogates that Chronicle spells one by one. A length of -1 is a null. */
    private void text(long length) {
        if (length == -1) {
            return;
        }
        values.markText();
        int from = take(length);
        int to = (int) in.readPosition();
        for (int at = from; at + 6 <= to; at++) {
            if (array[at] == (byte) 0xED
                    && array[at + 3] == (byte) 0xED
                    && Character.isSurrogatePair(halfAt(at), halfAt(at + 3))) {
                values.text.add(array, from, at);
                values.addCharacter(Character.toCodePoint(halfAt(at), halfAt(at + 3)));
                from = at + 6;
                at += 5;
            }
        }
        values.text.add(array, from, to);
    }

    private char halfAt(int at) {
        return (char) (0xD000 | (array[at + 1] & 0x3F) << 6 | (array[at + 2] & 0x3F));
    }

    /** Moves past so many bytes, and returns where they start. */
    private int take(long length) {
        require(length >= 0 && length <= in.readRemaining());
        int from = (int) in.readPosition();
        in.readSkip(length);
        return from;
    }

    private static void require(boolean isSound) {
        if (!isSound) {
            throw new UnreadableDocumentException("is malformed");
        }
    }
}
