package io.millrace.internal.plan;

import io.millrace.internal.time.Nanos;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ResourceBundle;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Puts an {@link Identity} into words, by a template for its kind. A template can hold:
 *
 * <ul>
 *   <li>{@code {size}}: that property. A flag, or a property that is left out, gives no text.
 *   <li><code>{inputs: and }</code>: a list, with this text between its items in place of a comma.
 *   <li>{@code <, in {zone}>}: a clause that is given only if its property is there.
 *   <li>{@code <{max}|any>}: the same, with other text for when the property is not there.
 * </ul>
 *
 * @param bundle the name of the resource bundle that has the templates
 * @param spelling writes a single value, such as a span of time
 */
public record Wording(String bundle, Function<Object, String> spelling) {
    static final Wording CURRENT = new Wording(
            "io.millrace.internal.plan.wording",
            value -> value instanceof Duration span ? Nanos.formatSpan(span.toNanos()) : value.toString());

    private static final Pattern CLAUSE = Pattern.compile("<([^{]*\\{(\\w+)[^|>]*)\\|?([^>]*)>");
    private static final Pattern PROPERTY = Pattern.compile("\\{(\\w+)(?::([^}]+))?}");

    /** The words for an identity, or its bare data if its kind has no template. */
    public String of(Identity identity) {
        ResourceBundle templates = ResourceBundle.getBundle(bundle, Locale.ROOT);
        if (!templates.containsKey(identity.kind())) {
            return identity.toString();
        }
        Map<String, Object> values = identity.properties();
        String template = templates.getString(identity.kind());
        String chosen = replace(CLAUSE, template, clause -> clause.group(values.containsKey(clause.group(2)) ? 1 : 3));
        return replace(PROPERTY, chosen, property -> of(values.getOrDefault(property.group(1), ""), property.group(2)));
    }

    private String of(Object value, @Nullable String separator) {
        if (value instanceof List<?> list) {
            return list.stream()
                    .map(item -> of(item, separator))
                    .collect(Collectors.joining(separator == null ? ", " : separator));
        }
        return value instanceof Identity identity
                ? of(identity)
                : value instanceof Boolean ? "" : spelling.apply(value);
    }

    private static String replace(Pattern pattern, String text, Function<MatchResult, String> replacement) {
        return pattern.matcher(text).replaceAll(found -> Matcher.quoteReplacement(replacement.apply(found)));
    }
}
