package io.millrace.internal.journal;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The real disk, but for what a test sets. */
public final class RecordingDisk implements Disk {
    public final List<Path> forced = new ArrayList<>();
    public long usableBytes = Long.MAX_VALUE;
    public boolean failForces;

    @Override
    public void forceFile(Path file) throws IOException {
        if (failForces) {
            throw new IOException("Input/output error");
        }
        REAL.forceFile(file);
        forced.add(file);
    }

    @Override
    public void forceDirectory(Path directory) throws IOException {
        REAL.forceDirectory(directory);
        forced.add(directory);
    }

    @Override
    public long usableBytes(Path directory) {
        return usableBytes;
    }

    @Override
    public void delete(Path file) throws IOException {
        REAL.delete(file);
    }

    @Override
    public void move(Path from, Path to) throws IOException {
        REAL.move(from, to);
    }

    @Override
    public FileChannel create(Path file) throws IOException {
        return Disk.REAL.create(file);
    }

    @Override
    public void write(Path file, byte[] content) throws IOException {
        Disk.REAL.write(file, content);
    }
}
