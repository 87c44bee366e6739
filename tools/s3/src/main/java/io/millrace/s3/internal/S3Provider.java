package io.millrace.s3.internal;

import io.millrace.extension.BackupStore;
import java.net.URI;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Opens {@code s3://BUCKET/PREFIX}. */
public final class S3Provider implements BackupStore.Provider {
    @Override
    public String scheme() {
        return "s3";
    }

    @Override
    public BackupStore open(URI address) {
        String prefix = Stream.of(address.getPath().split("/", -1))
                .filter(part -> !part.isEmpty())
                .map(part -> part + "/")
                .collect(Collectors.joining());
        return new S3Store(address.getAuthority(), prefix);
    }
}
