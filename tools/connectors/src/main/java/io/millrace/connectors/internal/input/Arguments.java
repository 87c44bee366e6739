package io.millrace.connectors.internal.input;

import io.millrace.connectors.input.InputConnector;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.internal.file.FileSource;
import io.millrace.connectors.internal.folder.Folder;
import io.millrace.connectors.internal.folder.LaneInput;
import io.millrace.connectors.internal.folder.Listing;
import io.millrace.connectors.internal.folder.PartitionColumn;
import io.millrace.connectors.internal.follow.FollowedFiles;
import io.millrace.connectors.internal.journal.JournalSource;
import io.millrace.diagnostic.Message;
import java.nio.file.Path;
import java.util.*;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * The inputs of one source as the user named them.
 *
 * @param connectors are asked for each file of a folder, before those on the class path
 * @param excluded directories whose contents are no part of any folder
 */
public record Arguments(List<InputSource> inputs, List<InputConnector> connectors, List<Path> excluded) {

    boolean hasFolder() {
        return inputs.stream().anyMatch(Folder.class::isInstance);
    }

    /** The connector's or Millrace's own source for a file that a folder has. */
    InputSource sourceFor(Listing.Entry entry) {
        return entry.isRun() ? new JournalSource(entry.path(), "") : sourceFor(entry.path());
    }

    InputSource sourceFor(Path file) {
        return InputSources.added(file.toString(), connectors).orElseGet(() -> new FileSource(file, false));
    }

    /** Those that can be followed. */
    FollowedFiles followed() {
        Map<Integer, InputSource> byIndex = new TreeMap<>();
        IntStream.range(0, inputs.size())
                .filter(index -> FollowedFiles.suits(inputs.get(index)))
                .forEach(index -> byIndex.put(index, inputs.get(index)));
        return new FollowedFiles(byIndex, excluded);
    }

    /** Each input, with a folder's files in place of the folder. It may hold none. */
    List<LaneInput> expand(Set<Integer> leftOut, Consumer<Message> notes) {
        List<LaneInput> all = new ArrayList<>();
        for (int index = 0; index < inputs.size(); index++) {
            if (leftOut.contains(index)) {
                continue;
            }
            if (inputs.get(index) instanceof Folder folder) {
                Listing listing = folder.list(excluded);
                notePassedOver(folder, listing, notes);
                List<Listing.Entry> entries = listing.entries();
                List<List<PartitionColumn>> partitions = PartitionColumn.of(
                        entries.stream().map(Listing.Entry::path).toList());
                for (int i = 0; i < entries.size(); i++) {
                    all.add(new LaneInput(
                            sourceFor(entries.get(i)),
                            LaneInput.laneOf(index, entries.get(i).name()),
                            partitions.get(i)));
                }
                if (entries.isEmpty()) {
                    throw nothingIn(folder);
                }
            } else {
                all.add(new LaneInput(inputs.get(index), LaneInput.laneOf(index), List.of()));
            }
        }
        return all;
    }

    static void notePassedOver(Folder folder, Listing listing, Consumer<Message> notes) {
        List<String> names = listing.passedOver();
        if (!names.isEmpty()) {
            notes.accept(Message.of(
                    "{}: {} passed over, as no data.",
                    folder.name(),
                    some(names) + (names.size() == 1 ? " is" : " are")));
        }
    }

    /** The first of some names, and how many more there are. */
    static String some(List<String> names) {
        return names.get(0) + (names.size() > 1 ? String.format(Locale.ROOT, " and %,d more", names.size() - 1) : "");
    }

    private static LayoutException nothingIn(Folder folder) {
        return new LayoutException(
                folder.isPattern()
                        ? "No file matches {}. Check the pattern, in which * stays within a folder and ** crosses folders."
                        : "{} is a folder with no data and no journal in it. Check the path.",
                folder.name());
    }
}
