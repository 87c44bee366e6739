package io.millrace.internal.journal;

import java.nio.file.Path;

/** A journal's files are corrupt, truncated or missing. */
public final class JournalDamageException extends JournalException {
    private static final long serialVersionUID = 1L;

    private final transient Damage damage;

    public JournalDamageException(Damage damage) {
        super("The journal is damaged: " + damage.describe() + ".");
        this.damage = damage;
    }

    public JournalDamageException(Path file, long lastSoundSequence, String what) {
        this(new Damage(file, lastSoundSequence, what));
    }

    public Damage damage() {
        return damage;
    }
}
