// JSON.parse rounds 12345678901234567890, and forgets how 1.50 was written. So such a number is
// held as a marked string, and put back when the value is text again.
import { randomInt } from "node:crypto";
import { endOfString } from "../patterns/json.ts";

/** No message can guess it. */
const MARK = `\uE000${randomInt(1e9)}:`;
const MARKED = new RegExp(`"${MARK}([^"]*)"`, "g");

/** Whether a number would be written back in another way. */
export const isRespelled = (number: string): boolean => String(Number(number)) !== number;

/** Whether a whole number would become another. */
export const isRounded = (number: string): boolean =>
  /^-?\d{16}\d*$/.test(number) && isRespelled(number);

/** Marks the numbers that `needsMark` picks, in text that is valid JSON. */
export function markNumbers(json: string, needsMark: (number: string) => boolean): string {
  const token = /"|-?\d[\d.eE+-]*/g;
  let result = "";
  let copied = 0;
  for (let match; (match = token.exec(json));) {
    if (match[0] === '"') token.lastIndex = endOfString(json, match.index) + 1;
    else if (needsMark(match[0])) {
      result += `${json.slice(copied, match.index)}"${MARK}${match[0]}"`;
      copied = token.lastIndex;
    }
  }
  return result + json.slice(copied);
}

export function restoreNumbers(json: string): string {
  return json.replace(MARKED, "$1");
}
