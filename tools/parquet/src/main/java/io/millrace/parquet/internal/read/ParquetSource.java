package io.millrace.parquet.internal.read;

import io.millrace.connectors.input.BatchReader;
import io.millrace.connectors.input.BatchSource;
import io.millrace.connectors.input.InputSource;
import io.millrace.row.Column;
import io.millrace.row.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One Parquet file. It has no positions, so a resumed run checks the rows that it has journaled against the file. */
final class ParquetSource implements BatchSource {
    private final Path path;
    private @Nullable Footer footer;

    private ParquetSource(Path path) {
        this.path = path;
    }

    /** Its type spares the connector from loading this class until it is needed. */
    static InputSource of(Path path) {
        return new ParquetSource(path);
    }

    @Override
    public String name() {
        return path.toString();
    }

    @Override
    public boolean isLive() {
        return false;
    }

    @Override
    public Optional<Path> path() {
        return Optional.of(path);
    }

    /** Each run asks first for this, and then keeps to the version of the file that it found. */
    @Override
    public synchronized Schema schema() throws IOException {

        if (footer == null || !footer.file().isCurrent()) {
            footer = Footer.read(FileVersion.of(path));
        }
        return footer.schema();
    }

    private synchronized Footer footer() {
        return Objects.requireNonNull(footer, "schema() comes first");
    }

    @Override
    public boolean isLocal(Column column) {
        return footer().fields().get(column.index()).kind() == Field.Kind.LOCAL_TIMESTAMP;
    }

    @Override
    public Optional<String> whyUnreadable(Column column) {
        return Optional.ofNullable(footer().fields().get(column.index()).kind().whyUnreadable());
    }

    @Override
    public synchronized BatchReader read(ByteBuffer position) throws IOException {
        if (footer == null) {
            schema();
        }
        footer().file().requireUnchanged();
        return new ParquetReader(footer());
    }
}
