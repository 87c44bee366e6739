package io.millrace.connectors.internal.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.diagnostic.Diagnostic;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OutageTest {
    @Test
    void anOutageIsReportedOnceAndFailsTheHealthCheckUntilItEnds() throws IOException {
        List<Diagnostic> told = new ArrayList<>();
        KafkaTopic topic = KafkaTopic.parse("kafka://127.0.0.1:1/bars").connected(Map.of(), told::add);
        Outage outage = new Outage(topic, () -> true);
        assertThat(outage.check()).isEmpty();

        outage.sitOut(new NoAnswerException(topic));
        outage.sitOut(new NoAnswerException(topic));
        assertThat(outage.check()).contains(told.get(0));

        outage.end();
        outage.end();
        assertThat(outage.check()).isEmpty();
        assertThat(told).extracting(Diagnostic::kind).containsExactly(Diagnostic.Kind.OUTAGE, Diagnostic.Kind.NOTE);
    }
}
