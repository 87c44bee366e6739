package io.millrace.s3.internal;

import io.millrace.error.MillraceException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.Map;
import javax.net.ssl.SSLException;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.ApiCallAttemptTimeoutException;

/**
 * Puts the SDK's failures in words of our own, and drops them. Their messages may quote a key's id, a signature, an endpoint with a
 * password, or a line of a file of credentials.
 */
final class Failures {
    private static final String KEYS = "Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or the profile or role";

    /** The codes that are shown. A server could put anything in their place. */
    private static final Map<String, String> REFUSALS = Map.of(
            "NoSuchBucket", "there is no such bucket. Create it, or check its name",
            "InvalidAccessKeyId", "the server does not know the key. " + KEYS,
            "SignatureDoesNotMatch", "the server refuses the signature. " + KEYS,
            "ExpiredToken", "the keys have expired. " + KEYS,
            "RequestTimeTooSkewed", "this machine's clock is too far from the server's. Set it",
            "PermanentRedirect", "the bucket is in another region. Set AWS_REGION",
            "AuthorizationHeaderMalformed", "the bucket may be in another region. Set AWS_REGION");

    private static final int FORBIDDEN = 403;

    private Failures() {}

    /** Returns what may pass, and throws {@link MillraceException} for what a user must mend. */
    static IOException explain(RuntimeException failure) {
        if (failure instanceof AwsServiceException answer) {
            AwsErrorDetails details = answer.awsErrorDetails();
            String refusal = details == null ? null : REFUSALS.get(String.valueOf(details.errorCode()));
            if (refusal != null) {
                throw new MillraceException(refusal);
            } else if (answer.statusCode() == FORBIDDEN) {
                throw new MillraceException(
                        "access is denied. " + KEYS + ", which must be allowed to list, get, put and delete objects");
            }
            return new IOException("the server answers with status " + answer.statusCode());
        }
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof IOException || cause instanceof ApiCallAttemptTimeoutException) {
                return new IOException(ofNetwork(cause));
            }
        }
        String text = String.valueOf(failure.getMessage());
        throw new MillraceException(
                text.startsWith("Unable to load credentials")
                        ? "no keys were found. " + KEYS
                        : text.startsWith("Unable to load region")
                                ? "no region was found. Set AWS_REGION"
                                : "the AWS SDK has failed with "
                                        + failure.getClass().getSimpleName()
                                        + ". Check AWS_ENDPOINT_URL, and the files in ~/.aws");
    }

    private static String ofNetwork(Throwable cause) {
        if (cause instanceof UnknownHostException) {
            return "the server's name is not known";
        } else if (cause instanceof ConnectException) {
            return "the server takes no connection";
        } else if (cause instanceof SSLException) {
            return "no secure connection can be made to the server";
        }
        return cause instanceof InterruptedIOException || cause instanceof ApiCallAttemptTimeoutException
                ? "the server does not answer"
                : "the connection to the server broke off";
    }
}
