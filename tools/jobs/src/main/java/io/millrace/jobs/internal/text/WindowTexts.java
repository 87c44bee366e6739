package io.millrace.jobs.internal.text;

import static io.millrace.jobs.internal.setting.JobSettings.CLOSED;
import static io.millrace.jobs.internal.setting.JobSettings.EVERY;
import static io.millrace.jobs.internal.setting.JobSettings.EVERY_TRADES;
import static io.millrace.jobs.internal.setting.JobSettings.EVERY_TURNOVER;
import static io.millrace.jobs.internal.setting.JobSettings.EVERY_VOLUME;
import static io.millrace.jobs.internal.setting.JobSettings.FILL;
import static io.millrace.jobs.internal.setting.JobSettings.GAP;
import static io.millrace.jobs.internal.setting.JobSettings.OFFSET;
import static io.millrace.jobs.internal.setting.JobSettings.SLIDE;
import static java.util.Objects.requireNonNull;

import io.millrace.TradingCalendar;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.jobs.internal.setting.Durations;
import io.millrace.jobs.internal.setting.Values;
import io.millrace.jobs.spec.Measure;
import io.millrace.jobs.spec.SettingException;
import io.millrace.jobs.spec.SettingTexts;
import io.millrace.jobs.spec.Windowing;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings that give the windows of {@code bars} and {@code top}. */
final class WindowTexts {
    private static final Pattern PERIODS = Pattern.compile("(\\d{1,4})(w|mo)|session");

    private WindowTexts() {}

    private enum Closed {
        LEFT,
        RIGHT
    }

    /** @param otherKinds advises those that the command has beside fixed ones */
    static Windowing read(SettingTexts texts, Message otherKinds) {
        List<Setting> kinds = given(texts, EVERY, GAP, EVERY_TRADES, EVERY_VOLUME, EVERY_TURNOVER);
        if (kinds.isEmpty()) {
            throw new SettingException("Say which windows, as in {}{}.", EVERY.to("1m"), otherKinds);
        } else if (kinds.size() > 1) {
            throw new SettingException("{} and {} are two kinds of window. Give one.", kinds.get(0), kinds.get(1));
        }
        Setting kind = kinds.get(0);
        TradingCalendar calendar = CalendarTexts.read(texts);
        if (kind.equals(EVERY)) {
            return aligned(texts, calendar);
        }
        List<Setting> ofAligned = texts.isOn(FILL) ? given(texts, SLIDE, FILL) : given(texts, SLIDE, OFFSET, CLOSED);
        if (!ofAligned.isEmpty()) {
            throw new SettingException(
                    "{} goes with {}, and not with {}. Leave one out.", ofAligned.get(0), EVERY, kind);
        } else if (kind.equals(GAP)) {
            return new Windowing.Sessions(requireNonNull(texts.duration(kind)), calendar);
        } else if (kind.equals(EVERY_TRADES)) {
            return new Windowing.Threshold(Measure.TRADES, requireNonNull(texts.parsed(kind, Values::count)), calendar);
        }
        return new Windowing.Threshold(
                kind.equals(EVERY_VOLUME) ? Measure.VOLUME : Measure.TURNOVER,
                requireNonNull(texts.parsed(kind, Values::amount)),
                calendar);
    }

    private static List<Setting> given(SettingTexts texts, Setting... settings) {
        return Stream.of(settings)
                .filter(setting -> texts.text(setting) != null)
                .toList();
    }

    private static Windowing aligned(SettingTexts texts, @Nullable TradingCalendar calendar) {
        boolean fill = texts.isOn(FILL);
        boolean closedRight = texts.choice(CLOSED, Closed.class) == Closed.RIGHT;

        Matcher periods = PERIODS.matcher(requireNonNull(texts.text(EVERY)));
        if (!periods.matches()) {
            return new Windowing.Fixed(
                    requireNonNull(texts.parsed(EVERY, WindowTexts::size)),
                    texts.duration(SLIDE),
                    Objects.requireNonNullElse(texts.parsed(OFFSET, Durations::parseSigned), Duration.ZERO),
                    fill,
                    closedRight,
                    calendar);
        }
        List<Setting> ofFixed = given(texts, SLIDE, OFFSET);
        if (!ofFixed.isEmpty()) {
            throw new SettingException(
                    "{} is for windows of one length, and cannot go with {}. Leave it out, or give a size such as 7d.",
                    ofFixed.get(0),
                    EVERY.to(periods.group()));
        }
        return periods.group(1) == null
                ? new Windowing.Periodic(1, Windowing.Period.SESSION, fill, closedRight, calendar)
                : new Windowing.Periodic(
                        Integer.parseInt(periods.group(1)),
                        periods.group(2).equals("w") ? Windowing.Period.WEEK : Windowing.Period.MONTH,
                        fill,
                        closedRight,
                        calendar);
    }

    private static Duration size(String text) {
        try {
            return Durations.parse(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(e.getMessage() + "; or write 1w, 1mo or session", e);
        }
    }

    /** All but the calendar, which is written with the query. */
    static SettingTexts write(Windowing windows) {
        SettingTexts texts = SettingTexts.NONE;
        if (windows instanceof Windowing.Fixed fixed) {
            texts = texts.with(EVERY, fixed.every())
                    .with(SLIDE, fixed.slide())
                    .with(OFFSET, fixed.offset().isZero() ? null : fixed.offset());
        } else if (windows instanceof Windowing.Periodic periodic) {
            texts = texts.with(
                    EVERY,
                    switch (periodic.period()) {
                        case SESSION -> "session";
                        case WEEK -> periodic.count() + "w";
                        case MONTH -> periodic.count() + "mo";
                    });
        }
        if (windows instanceof Windowing.Aligned aligned) {
            return texts.with(FILL, aligned.fill() ? Boolean.TRUE : null)
                    .with(CLOSED, aligned.closedRight() ? Closed.RIGHT : null);
        }
        return texts.with(
                windows.setting(),
                windows instanceof Windowing.Sessions sessions
                        ? sessions.gap()
                        : ((Windowing.Threshold) windows).amount());
    }
}
