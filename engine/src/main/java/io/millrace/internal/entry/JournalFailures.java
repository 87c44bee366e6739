package io.millrace.internal.entry;

import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.error.DamagedDataException;
import io.millrace.error.DirectoryInUseException;
import io.millrace.error.MillraceException;
import io.millrace.internal.journal.DirectoryLockedException;
import io.millrace.internal.journal.JournalDamageException;
import io.millrace.internal.journal.JournalException;

/** Turns the journal's exceptions into the public ones, and adds the advice that the journal's module cannot give. */
public final class JournalFailures {
    private JournalFailures() {}

    public static MillraceException translate(JournalException failure) {
        Message message = Message.of("{}", failure);
        if (failure instanceof JournalDamageException damaged) {
            Message advised = message.then(
                    " Run {} to see all the damage. Then restore the file from a copy, or run {} to set the damage aside.",
                    Setting.Action.VERIFY_JOURNAL,
                    Setting.Action.REPAIR_JOURNAL);
            return new DamagedDataException(advised, damaged.damage().file(), failure);
        }
        return failure instanceof DirectoryLockedException locked
                ? new DirectoryInUseException(message, locked.directory(), failure)
                : new MillraceException(message, failure);
    }
}
