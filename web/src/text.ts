/** Numbers as people read and type them. */

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

export function superscript(exponent: number): string {
  return String(exponent).replace(/\d/g, (digit) => SUPERSCRIPTS.charAt(Number(digit)));
}

/** In full, unless that takes more than so many digits or it is a large power of ten. */
export function count(value: bigint | string, maxDigits = 19): string {
  const digits = String(value);
  if (/^10{7,}$/.test(digits)) return `10${superscript(digits.length - 1)}`;
  if (digits.length <= maxDigits) return BigInt(value).toLocaleString("en");
  const [mantissa, exponent] = Number(value).toExponential(2).split("e+");
  return `${mantissa ?? ""}×10${superscript(Number(exponent))}`;
}

export function plural(value: bigint | string, noun: string): string {
  return `${count(value)} ${noun}${String(value) === "1" ? "" : "s"}`;
}

/** A number as the page shows it, in the spelling that the library reads. */
export function normalCount(text: string): string {
  const plain = text.trim().replace(/[⁰¹²³⁴-⁹]+/, (raised) => `^${raised.normalize("NFKC")}`);
  return /^\d{1,3}([,\s]\d{3})+$/.test(plain) ? plain.replace(/\D/g, "") : plain.replace("×10^", "e");
}

export function byteSize(bytes: number): string {
  const [size, unit] = bytes < 2 ** 30 ? [bytes / 2 ** 20, "M"] : [bytes / 2 ** 30, "G"];
  return `${size.toLocaleString("en", { maximumFractionDigits: 1 })}${unit}`;
}

/** A rule without the suffix that gives its grid. */
export function bareRule(rule: string): string {
  return rule.replace(/:.*/, "");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
