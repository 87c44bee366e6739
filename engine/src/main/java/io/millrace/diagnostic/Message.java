package io.millrace.diagnostic;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Words for a user, in which settings stay values until they are shown. Immutable.
 *
 * <pre>{@code
 * Message message = Message.of("{} is quiet. Give {}.", input, Setting.IDLE.to("5s"));
 * message.spell(SettingNames.KEYS);    // "feed.csv is quiet. Give idle: 5s."
 * }</pre>
 */
public final class Message {
    /** No words. */
    public static final Message EMPTY = new Message(List.of());

    private static final String GAP = "{}";

    private final List<Part> parts;

    /** Text, or a setting with an optional value. */
    private record Part(@Nullable Setting setting, @Nullable String text) {}

    private Message(List<Part> parts) {
        this.parts = parts;
    }

    /**
     * Fills each <code>{}</code> of a template with the next argument. The template is a constant: what comes from users goes in the arguments.
     *
     * @param arguments settings, other messages, exceptions, which give their messages, or anything else, which gives its text
     * @throws IllegalArgumentException if there are more or fewer arguments than gaps
     */
    public static Message of(String template, @Nullable Object... arguments) {
        List<Part> parts = new ArrayList<>();
        int from = 0;
        int used = 0;
        for (int gap; (gap = template.indexOf(GAP, from)) >= 0 && used < arguments.length; from = gap + GAP.length()) {
            parts.add(new Part(null, template.substring(from, gap)));
            parts.addAll(partsOf(arguments[used++]));
        }
        if (used < arguments.length || template.indexOf(GAP, from) >= 0) {
            throw new IllegalArgumentException("'" + template + "' does not take " + arguments.length + " arguments.");
        }
        parts.add(new Part(null, template.substring(from)));
        return new Message(parts);
    }

    /** A message that mentions no setting. The text may be anything. */
    public static Message text(String text) {
        return new Message(List.of(new Part(null, text)));
    }

    static Message mention(Setting setting, String value) {
        return new Message(List.of(new Part(setting, value)));
    }

    private static List<Part> partsOf(@Nullable Object argument) {
        if (argument instanceof Explained explained) {
            return explained.message().parts;
        } else if (argument instanceof Message message) {
            return message.parts;
        } else if (argument instanceof Setting setting) {
            return List.of(new Part(setting, null));
        }
        return List.of(new Part(
                null,
                argument instanceof Throwable failure
                        ? Objects.requireNonNullElse(failure.getMessage(), failure.toString())
                        : String.valueOf(argument)));
    }

    /** This message and then another, which is made as by {@link #of}. */
    public Message then(String template, @Nullable Object... arguments) {
        return of("{}{}", this, of(template, arguments));
    }

    /** The settings that it mentions, in order. */
    public List<Setting> settings() {
        return parts.stream()
                .map(Part::setting)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    /** The same words about other settings, as for an input that has settings of its own. */
    public Message replacing(UnaryOperator<Setting> replacement) {
        return new Message(parts.stream()
                .map(part -> part.setting == null ? part : new Part(replacement.apply(part.setting), part.text))
                .toList());
    }

    /** The words, with these names for the settings. */
    public String spell(SettingNames names) {
        return parts.stream()
                .map(part -> part.setting == null ? part.text : names.spell(part.setting, part.text))
                .collect(Collectors.joining());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Message message && toString().equals(message.toString());
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    /** The words for a Java program's author. */
    @Override
    public String toString() {
        return spell(SettingNames.METHODS);
    }
}
