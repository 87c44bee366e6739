package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.internal.state.memory.NativeMemory;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Fails a test that leaves native memory or an engine thread behind. */
final class NoLeaks implements BeforeEachCallback, AfterEachCallback {
    private Map<String, Long> before;

    @Override
    public void beforeEach(ExtensionContext context) {
        before = NativeMemory.outstanding();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        assertThat(NativeMemory.outstanding()).isEqualTo(before);
        assertThat(Thread.getAllStackTraces().keySet())
                .extracting(Thread::getName)
                .noneMatch(name -> name.startsWith("millrace-"));
    }
}
