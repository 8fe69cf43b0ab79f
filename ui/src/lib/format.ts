/** Numbers and times, as people say them. */

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

const whole = new Intl.NumberFormat("en");
const short = new Intl.NumberFormat("en", { notation: "compact" });
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const weekday = new Intl.DateTimeFormat("en", { weekday: "long", month: "long", day: "numeric" });
const dated = new Intl.DateTimeFormat("en", { dateStyle: "long" });
const and = new Intl.ListFormat("en-GB");

export const list = (names: string[]) => and.format(names);
export const number = (value: number) => whole.format(value);
export const roughly = (value: number) => short.format(value);

export function count(value: number, one: string, many = `${one}s`) {
  return `${number(value)} ${value === 1 ? one : many}`;
}

export function bytes(value: number) {
  if (value < 1000) return count(value, "byte");
  const units = ["KB", "MB", "GB", "TB"];
  let size = value / 1000;
  while (size >= 999.5 && units.length > 1) {
    size /= 1000;
    units.shift();
  }
  return `${Number(size.toFixed(size < 10 ? 1 : 0))} ${units[0] ?? ""}`;
}

export function duration(ms: number) {
  if (ms < MINUTE) return `${Number((ms / 1000).toFixed(ms < 10_000 ? 1 : 0))} s`;
  if (ms < HOUR) return `${Math.round(ms / MINUTE)} min`;
  return `${Number((ms / HOUR).toFixed(1))} h`;
}

export const time = (at: number) => clock.format(at);

/** Local midnight of the day that holds `at`. */
export const startOfDay = (at: number) => new Date(at).setHours(0, 0, 0, 0);

export function day(at: number, now = Date.now()) {
  if (startOfDay(at) === startOfDay(now)) return "Today";
  if (startOfDay(at) === startOfDay(startOfDay(now) - 1)) return "Yesterday";
  return (new Date(at).getFullYear() === new Date(now).getFullYear() ? weekday : dated).format(at);
}

export const moment = (at: number) => `${day(at)} at ${time(at)}`;

/** The value of a `datetime-local` field. */
export function localInput(at: number) {
  return new Date(at - new Date(at).getTimezoneOffset() * MINUTE).toISOString().slice(0, 16);
}
