/** Reads a Kafka topic, with a lane for each partition. */
@NullMarked
package io.millrace.connectors.internal.kafka.read;

import org.jspecify.annotations.NullMarked;
