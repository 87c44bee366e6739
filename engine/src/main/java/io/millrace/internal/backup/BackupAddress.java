package io.millrace.internal.backup;

import io.millrace.error.MillraceException;
import io.millrace.extension.BackupStore;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a backup is: a URL or a folder. It holds no keys, so it may be shown. */
public final class BackupAddress {
    private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]+):(/|(?<=^s3:))");

    private final String text;
    private final URI uri;

    private BackupAddress(String text, URI uri) {
        this.text = text;
        this.uri = uri;
    }

    /** Throws {@link IllegalArgumentException}, without repeating a text that might hold a key. */
    public static BackupAddress parse(String text) {
        Matcher scheme = SCHEME.matcher(text);
        if (text.isBlank() || text.equals("-")) {
            throw new IllegalArgumentException("a backup needs a folder, or an address such as s3://BUCKET/PREFIX");
        } else if (!scheme.find()) {
            return new BackupAddress(text, Path.of(text).toUri());
        } else if (text.contains("@") || text.contains("?") || text.contains("#")) {
            throw new IllegalArgumentException(
                    "the address of a backup takes no keys or options; give them in the environment, as in AWS_ACCESS_KEY_ID");
        }
        String name = scheme.group(1).toLowerCase(Locale.ROOT);
        String[] rest = text.substring(scheme.end()).split("/", 3);
        boolean isFolder = name.equals("file");
        try {
            if (scheme.start() == 0
                    && rest.length > 1
                    && rest[0].isEmpty()
                    && rest[1].matches(isFolder ? "" : "[\\w.-]+")) {
                String path = rest.length > 2 ? "/" + rest[2] : "/";
                return new BackupAddress(text, new URI(name, isFolder ? null : rest[1], path, null, null));
            }
        } catch (URISyntaxException e) {
            // Its message would repeat the text.
        }
        throw new IllegalArgumentException(
                "the address of a backup is written as s3://BUCKET/PREFIX, or as the path of a folder");
    }

    /** Whether it is a folder that lies in a directory, and so would be lost with it. */
    boolean isWithin(Path directory) {
        return isFolder()
                && Path.of(uri)
                        .normalize()
                        .startsWith(directory.toAbsolutePath().normalize());
    }

    private boolean isFolder() {
        return uri.getScheme().equals("file");
    }

    BackupStore open() {
        if (isFolder()) {
            return new FolderStore(Path.of(uri));
        }
        for (BackupStore.Provider provider : ServiceLoader.load(BackupStore.Provider.class)) {
            if (provider.scheme().equals(uri.getScheme())) {
                return provider.open(uri);
            }
        }
        throw new MillraceException(
                uri.getScheme().equals("s3")
                        ? "A backup on S3 needs io.millrace:s3 on the class path. Add it, or name a folder."
                        : "There are no backups at " + uri.getScheme()
                                + ":// addresses. Name s3://BUCKET/PREFIX, or a folder where that store is mounted.");
    }

    @Override
    public String toString() {
        return text;
    }
}
