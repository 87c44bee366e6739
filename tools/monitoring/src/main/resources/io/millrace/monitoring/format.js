// Spells numbers, sizes and times. A missing value is a dash.

export const NONE = "–";

const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const rough = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const brief = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

const orNone = (spell) => (value) => (value == null ? NONE : spell(value));

/** Spells a value in the largest of the units that it reaches. */
const inUnits = (units) =>
  orNone((value) => {
    const [size, name] = units.findLast(([size]) => Math.abs(value) >= size) ?? units[0];
    return `${rough.format(value / size)} ${name}`;
  });

export const count = orNone(whole.format);
export const compact = orNone(brief.format);
export const percent = orNone((fraction) => `${(100 * fraction).toFixed(1)}%`);
export const bytes = inUnits(["B", "KiB", "MiB", "GiB", "TiB"].map((name, power) => [1024 ** power, name]));
export const micros = inUnits([[1, "µs"], [1e3, "ms"], [1e6, "s"], [6e7, "min"], [3.6e9, "h"], [8.64e10, "d"]]);
export const millis = orNone((value) => (value === 0 ? "0 ms" : micros(1000 * value)));

export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

/** Groups the digits of a decimal that came as text. It stays text, since a double would round it. */
export const decimal = orNone((text) => text.replace(/^-?\d+/, (digits) => digits.replace(/\B(?=(\d{3})+$)/g, ",")));

/** Spells instants (epoch milliseconds or ISO-8601) in a zone, or in UTC if the browser does not know that zone. */
export function clockIn(zone) {
  try {
    // Swedish is the locale that writes dates and times as ISO-8601 does.
    const format = new Intl.DateTimeFormat("sv-SE", { timeZone: zone, dateStyle: "short", timeStyle: "medium" });
    const full = (instant) => format.format(new Date(instant));
    return { zone, full, date: (instant) => full(instant).slice(0, -9), time: (instant) => full(instant).slice(-8) };
  } catch {
    return clockIn("UTC");
  }
}
