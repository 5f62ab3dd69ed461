import { readFileSync } from "node:fs";

/** Reads a text file as if it were saved as UTF-8 with LF line ends and no byte-order mark. */
export function readText(path: string | URL): string {
  const bytes = readFileSync(path);
  // Windows PowerShell's `>` writes UTF-16, and says so in the first two bytes.
  const mark = bytes.subarray(0, 2).toString("hex");
  const encoding = mark === "fffe" ? "utf-16le" : mark === "feff" ? "utf-16be" : "utf-8";
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, "\n");
}
