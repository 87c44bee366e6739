/** Keeps backups on S3, through the AWS SDK. */
@NullMarked
package io.millrace.s3.internal;

import org.jspecify.annotations.NullMarked;
