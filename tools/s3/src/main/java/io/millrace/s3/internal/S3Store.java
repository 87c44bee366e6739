package io.millrace.s3.internal;

import io.millrace.extension.BackupStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.utils.Md5Utils;

/** The objects under one prefix of a bucket. Each is small enough for one request, so no multipart upload is ever left behind. */
final class S3Store implements BackupStore {
    private final String bucket;
    private final String prefix;

    /** Made by the first call, since finding the region may wait for a server. */
    private volatile @Nullable S3Client client;

    /** @param prefix empty, or with a slash at its end */
    S3Store(String bucket, String prefix) {
        this.bucket = bucket;
        this.prefix = prefix;
    }

    @Override
    public void put(String name, byte[] content) throws IOException {
        call(s3 -> s3.putObject(
                request -> request.bucket(bucket).key(prefix + name).contentMD5(Md5Utils.md5AsBase64(content)),
                RequestBody.fromContentProvider(
                        () -> new ByteArrayInputStream(content), content.length, "application/octet-stream")));
    }

    @Override
    public Optional<byte[]> get(String name) throws IOException {
        return call(s3 -> {
            try {
                return Optional.of(
                        s3.getObjectAsBytes(request -> request.bucket(bucket).key(prefix + name))
                                .asByteArrayUnsafe());
            } catch (NoSuchKeyException e) {
                return Optional.empty();
            }
        });
    }

    @Override
    public Map<String, Long> list(String folder) throws IOException {
        return call(s3 -> {
            Map<String, Long> lengths = new HashMap<>();
            s3.listObjectsV2Paginator(request -> request.bucket(bucket).prefix(prefix + folder + "/"))
                    .contents()
                    .forEach(object -> lengths.put(object.key().substring(prefix.length()), object.size()));
            return lengths;
        });
    }

    @Override
    public void delete(String name) throws IOException {
        call(s3 -> s3.deleteObject(request -> request.bucket(bucket).key(prefix + name)));
    }

    private <T> T call(Function<S3Client, T> request) throws IOException {
        try {
            S3Client s3 = client;
            if (s3 == null) {
                s3 = Clients.create();
                client = s3;
            }
            return request.apply(s3);
        } catch (RuntimeException e) {
            throw Failures.explain(e);
        }
    }

    @Override
    public void close() {
        S3Client s3 = client;
        if (s3 != null) {
            s3.close();
        }
    }
}
