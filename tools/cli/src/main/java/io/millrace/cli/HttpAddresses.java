package io.millrace.cli;

import io.millrace.monitoring.HttpAddress;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the value of {@code --http}. */
final class HttpAddresses implements ITypeConverter<HttpAddress> {
    @Override
    public HttpAddress convert(String text) {
        try {
            return HttpAddress.parse(text);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }
}
