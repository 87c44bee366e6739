package io.millrace.connectors.internal.input;

import io.millrace.Checkpoint;
import io.millrace.Engine;
import io.millrace.Lane;
import io.millrace.Metrics;
import io.millrace.Source;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.internal.folder.Folder;
import io.millrace.connectors.internal.folder.LaneInput;
import io.millrace.connectors.internal.follow.FollowedFiles;
import io.millrace.connectors.internal.journal.JournalSource;
import io.millrace.connectors.internal.layout.ColumnMapping;
import io.millrace.connectors.internal.layout.TypePolicy;
import io.millrace.connectors.internal.pump.PreparedInput;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

/**
 * Decides which files feed a source, and opens them. A folder has the files that it had at the job's first start, whatever has appeared since. The
 * journal remembers them as the names of their lanes. A folder's own lane has no rows. It is opened after those of its files, and so shows that the list
 * is whole.
 */
public final class SourceInputs {
    private final Arguments arguments;
    private final InputOpener opener;
    private final FollowedFiles followed;
    private final FollowedOpener followedOpener;
    private final List<Message> notes = new ArrayList<>();
    private final List<LaneInput> present;
    /** The inputs that are open, or none if only the source's columns have been found. */
    private List<LaneInput> chosen = List.of();

    private volatile OpenedInputs opened;

    /** Finds the columns and types. It waits for the first line of each live input. */
    public SourceInputs(
            Arguments arguments,
            ColumnMapping mapping,
            boolean needsTime,
            ReadSettings settings,
            TypePolicy types,
            Consumer<Diagnostic> diagnostics) {
        this.arguments = arguments;
        opener = new InputOpener(
                mapping, needsTime, settings, types, arguments.inputs().size());
        followed = settings.is(ReadOption.FOLLOW, true) ? arguments.followed() : new FollowedFiles(Map.of(), List.of());
        followedOpener = new FollowedOpener(arguments, opener, diagnostics, null);
        present = arguments.expand(followed.byIndex().keySet(), notes::add);
        if (follows()) {
            List<LaneInput> samples = followed.awaitRows(followedOpener);
            // A resumed job has its types, and need not look at every file for them.
            opened = open(
                    opener,
                    Stream.concat(samples.stream().limit(types.isSettled() ? 1 : samples.size()), present.stream())
                            .toList());
            return;
        }
        // Only the journal can tell which files a resumed job has, and a new one may be half written.
        boolean waitsForJournal = arguments.hasFolder() && types.earlier().isPresent() && !hasLiveInput();
        opened = waitsForJournal ? opener.openAny(present) : open(opener, present);
    }

    private boolean follows() {
        return !followed.byIndex().isEmpty();
    }

    private boolean hasLiveInput() {
        return arguments.inputs().stream().anyMatch(InputSource::isLive);
    }

    private OpenedInputs open(InputOpener how, List<LaneInput> inputs) {
        if (inputs.size() > FollowedFiles.MAX_FILES) {
            throw new LayoutException(
                    "The input has {} files, and a source can have {}. Name fewer with a pattern, or join some.",
                    String.format(Locale.ROOT, "%,d", inputs.size()),
                    String.format(Locale.ROOT, "%,d", FollowedFiles.MAX_FILES));
        }
        for (int index = 0; index < arguments.inputs().size(); index++) {
            requireOneKind(arguments.inputs().get(index), filesOf(index, inputs));
        }
        chosen = inputs;
        return how.open(inputs);
    }

    private static List<LaneInput> filesOf(int index, List<LaneInput> inputs) {
        String prefix = LaneInput.laneOf(index, "");
        return inputs.stream().filter(input -> input.lane().startsWith(prefix)).toList();
    }

    /** A run beside files has most likely read them, or written them. */
    private static void requireOneKind(InputSource folder, List<LaneInput> inputs) {
        Map<Boolean, List<String>> byKind = inputs.stream()
                .map(LaneInput::source)
                .collect(Collectors.partitioningBy(
                        JournalSource.class::isInstance, Collectors.mapping(InputSource::name, Collectors.toList())));
        List<String> runs = byKind.getOrDefault(true, List.of());
        List<String> files = byKind.getOrDefault(false, List.of());
        if (!runs.isEmpty() && !files.isEmpty()) {
            throw new LayoutException(
                    "{} has both files, such as {}, and the directory of an earlier run, {}, whose rows may be the same. Name those to read with a pattern.",
                    folder.name(),
                    files.get(0),
                    runs.get(0));
        }
    }

    public OpenedInputs opened() {
        return opened;
    }

    /** What has been passed over in folders. */
    public List<Message> notes() {
        return notes;
    }

    /** The symbol of all rows, if there is one file and it has no column for that. A folder's may change as files come. */
    public Optional<String> instrument() {
        return arguments.hasFolder() ? Optional.empty() : opened.instrument();
    }

    /** The inputs to pump, which are those that the journal began with. It opens the lanes of folders. */
    public List<PreparedInput> take(Engine engine, Source source) {
        if (follows()) {
            List<PreparedInput> all = opened.inputs();
            return Stream.concat(
                            Stream.of(followed.asInput(all.get(0), followedOpener.feeding(source))),
                            all.stream().skip(all.size() - present.size()))
                    .toList();
        }
        if (!arguments.hasFolder()) {
            return opened.inputs();
        }
        Set<String> lanes = engine.metrics().lanes().stream()
                .filter(lane -> lane.source().equals(source.name()))
                .map(Metrics.Lane::name)
                .collect(Collectors.toCollection(LinkedHashSet::new));
        List<LaneInput> known = known(lanes);
        requireNoneGone(lanes);
        if (known.size() < present.size()) {
            notes.add(Message.of(
                    "{} came after the job began, so it is not read. {}",
                    Arguments.some(newNames(known)),
                    adviceForNewFiles()));
        }
        choose(known);
        known.stream()
                .filter(input -> input.lane().contains("/"))
                .forEach(input -> engine.boundedLane(source, input.lane()));
        // A source ends with its last lane, but that of a file is still open.
        folderLanes().forEach(name -> {
            Lane lane = engine.boundedLane(source, name);
            if (!lane.isEnded()) {
                lane.end();
            }
        });
        return opened.inputs();
    }

    /** Checks the files against what a run had read of them. */
    public void requireUnchangedSince(Checkpoint checkpoint, String source, BooleanSupplier stopped) {
        Set<String> lanes = checkpoint.lanes().stream()
                .filter(lane -> lane.source().equals(source))
                .map(Checkpoint.LaneState::name)
                .collect(Collectors.toSet());
        List<LaneInput> known = known(lanes);
        if (known.size() < present.size()) {
            throw new InputException(
                    "{} came after the job began, and the job has finished without it. {}",
                    Arguments.some(newNames(known)),
                    adviceForNewFiles());
        }
        choose(known);
        opened.inputs().forEach(input -> input.requireUnchangedSince(checkpoint, source, stopped));
    }

    private static Message adviceForNewFiles() {
        return Message.of("To read all files, name another {}.", Setting.DIR);
    }

    private Stream<String> folderLanes() {
        return IntStream.range(0, arguments.inputs().size())
                .filter(index -> arguments.inputs().get(index) instanceof Folder)
                .mapToObj(LaneInput::laneOf);
    }

    /** The inputs that belong to a job with these lanes: all of them, unless a folder's list has been journaled. */
    private List<LaneInput> known(Set<String> lanes) {
        return present.stream()
                .filter(input -> lanes.contains(input.lane())
                        || !lanes.contains(input.lane().split("/", 2)[0]))
                .toList();
    }

    private List<String> newNames(List<LaneInput> known) {
        Set<String> lanes = known.stream().map(LaneInput::lane).collect(Collectors.toSet());
        return present.stream()
                .filter(input -> !lanes.contains(input.lane()))
                .map(input -> input.source().name())
                .toList();
    }

    private void requireNoneGone(Set<String> lanes) {
        Set<String> there = present.stream().map(LaneInput::lane).collect(Collectors.toSet());
        for (int index = 0; index < arguments.inputs().size(); index++) {
            String prefix = LaneInput.laneOf(index, "");
            List<String> gone = lanes.stream()
                    .filter(lane -> lane.startsWith(prefix) && !there.contains(lane))
                    .map(lane -> lane.substring(prefix.length()))
                    .toList();
            if (!gone.isEmpty()) {
                throw new InputException(
                        "{} no longer has {}, which the job began with. Put it back, or use another {}.",
                        arguments.inputs().get(index).name(),
                        Arguments.some(gone),
                        Setting.DIR);
            }
        }
    }

    /** Opens these inputs in place of those that are open. A live one can be opened only once, so beside that the others are merely left out. */
    private void choose(List<LaneInput> inputs) {
        if (inputs.equals(chosen)) {
            return;
        } else if (hasLiveInput()) {
            Set<String> lanes = inputs.stream().map(LaneInput::lane).collect(Collectors.toSet());
            opened = opened.only(input -> lanes.contains(input.laneName()));
        } else {
            close();
            opened = open(opener.keeping(opened.schema()), inputs);
        }
    }

    public void close() {
        opened.inputs().forEach(input -> input.table().close());
    }
}
