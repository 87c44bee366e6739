package io.millrace.internal.backup;

import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.error.MillraceException;

/** The place has a backup that this directory may not go on with. The message completes "Cannot back up to ...: ". */
final class ForeignBackupException extends MillraceException {
    private static final long serialVersionUID = 1;

    ForeignBackupException() {
        super(Message.of(
                "it holds the backup of another run, or of a copy of this one that has gone further, and is left as it is."
                        + " To go on from that backup, use {} with an empty directory. Otherwise name another {}",
                Setting.Action.RESTORE,
                Setting.BACKUP));
    }
}
