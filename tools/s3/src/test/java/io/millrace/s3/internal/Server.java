package io.millrace.s3.internal;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.gaul.s3proxy.AuthenticationType;
import org.gaul.s3proxy.S3Proxy;
import org.jclouds.ContextBuilder;
import org.jclouds.blobstore.BlobStore;
import org.jclouds.blobstore.BlobStoreContext;
import org.jclouds.blobstore.TransientApiMetadata;
import org.jclouds.blobstore.domain.Blob;
import org.jclouds.blobstore.options.PutOptions;
import org.jclouds.blobstore.util.ForwardingBlobStore;

/** An S3 server on loopback, behind a relay that can break connections. While it is open, the SDK's settings lead there alone. */
final class Server implements Closeable {
    static final String BUCKET = "desk";
    static final String KEY_ID = "MADEUPKEYID";
    static final String SECRET = "made-up-secret";

    final BlobStore blobs;
    final Map<String, String> settings = new HashMap<>();

    /** How many of the next uploads the server fails, and how many the relay cuts off in their bodies. */
    final AtomicInteger toFail = new AtomicInteger();

    final AtomicInteger toCut = new AtomicInteger();

    private final BlobStoreContext context = ContextBuilder.newBuilder(new TransientApiMetadata())
            .credentials("none", "none")
            .build(BlobStoreContext.class);
    private final ServerSocket relay = new ServerSocket(0, 50, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
    private final S3Proxy proxy;

    private interface Work {
        void run() throws IOException;
    }

    Server(Path noSuchFile) throws Exception {
        blobs = context.getBlobStore();
        blobs.createContainerInLocation(null, BUCKET);
        proxy = S3Proxy.builder()
                .endpoint(URI.create("http://127.0.0.1:0"))
                .awsAuthentication(AuthenticationType.AWS_V4, KEY_ID, SECRET)
                .blobStore(new ForwardingBlobStore(blobs) {
                    @Override
                    public String putBlob(String container, Blob blob, PutOptions options) {
                        if (takeOne(toFail)) {
                            throw new IllegalStateException("The disk of " + KEY_ID + " has failed.");
                        }
                        return super.putBlob(container, blob, options);
                    }
                })
                .build();
        proxy.start();
        inBackground(() -> {
            while (true) {
                Socket client = relay.accept();
                Socket server = new Socket(relay.getInetAddress(), proxy.getPort());
                inBackground(() -> pass(client, server, true));
                inBackground(() -> pass(server, client, false));
            }
        });
        settings.putAll(Map.of(
                "aws.endpointUrl",
                endpoint(),
                "aws.endpointUrlS3",
                endpoint(),
                "aws.region",
                "us-east-1",
                "aws.accessKeyId",
                KEY_ID,
                "aws.secretAccessKey",
                SECRET,
                "aws.disableEc2Metadata",
                "true",
                "aws.configFile",
                noSuchFile.toString(),
                "aws.sharedCredentialsFile",
                noSuchFile.toString(),
                "aws.maxAttempts",
                "1"));
        settings.forEach(System::setProperty);
    }

    private String endpoint() {
        return "http://127.0.0.1:" + relay.getLocalPort();
    }

    private static boolean takeOne(AtomicInteger count) {
        return count.getAndUpdate(left -> Math.max(0, left - 1)) > 0;
    }

    private void pass(Socket from, Socket to, boolean isRequest) throws IOException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] bytes = new byte[1 << 16];
            for (int count; (count = from.getInputStream().read(bytes)) > 0; ) {
                // A body comes in signed chunks.
                boolean cuts = isRequest
                        && new String(bytes, 0, count, StandardCharsets.ISO_8859_1).contains("chunk-signature")
                        && takeOne(toCut);
                to.getOutputStream().write(bytes, 0, cuts ? count / 2 : count);
                if (cuts) {
                    return;
                }
            }
        }
    }

    private static void inBackground(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException e) {
                // Its socket has been closed.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        try (relay;
                context) {
            proxy.stop();
        } catch (Exception e) {
            throw new IOException(e);
        }
    }
}
