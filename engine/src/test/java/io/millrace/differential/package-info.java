/**
 * Seeded jobs and input, for comparing two builds of the engine. {@link io.millrace.differential.Scenario} is the place
 * to start reading.
 *
 * <p>{@code engine/differential} compiles all classes here but the tests against an older build. So they may use only the
 * JDK and the public API of the oldest build that is to be compared.
 */
package io.millrace.differential;
