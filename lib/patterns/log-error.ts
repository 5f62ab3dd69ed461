import { printable, shorten } from "./text.ts";

/** For a handler's `onerror`. A refusal can quote the request, so it is cut and kept to one line. */
export function logError(error: Error): void {
  console.error(printable(shorten(error.message, 300)));
}
