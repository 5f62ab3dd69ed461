// Splits a file of labelled tickets, JSON Lines or CSV, into records. Nothing is checked here but form.
import { readFileSync } from "node:fs";
import { CsvError, parse } from "csv-parse/sync";
import { z } from "zod";
import { printable, shorten } from "../patterns/text.ts";
import { parseJson, readUserFile } from "../system/json-file.ts";
import { UsageError } from "../system/usage-error.ts";

const MAX_TICKETS = 10_000;
const MAX_RECORD_LENGTH = 16_384;
const MAX_ROWS_ABOVE_HEADER = 20;
const DELIMITERS = [",", ";", "\t", "|"];
/** An .xlsx or .ods file is a ZIP archive. */
const ZIP_MARK = "PK\x03\x04";
const COLUMNS = ["id", "from", "subject", "body", "tool", "arguments"];

/** One record, and the line that it starts on. CSV gives `cells`, which are all text. */
export type Row = { line: number } & ({ json: unknown } | { cells: Map<string, string> });

export function refusal(file: string, line: number, why: string): UsageError {
  return new UsageError(printable(`${file}:${line}: ${why}`));
}

export function readRows(file: string): Row[] {
  const text = readUserFile(file);
  if (text.startsWith(ZIP_MARK) || /\.xls$/i.test(file)) {
    throw new UsageError(printable(`${file} is a workbook. Save its sheet as CSV.`));
  }
  const isJson = /\.(jsonl?|ndjson)$/i.test(file) || /^\s*(\{|\[\s*\{|$)/.test(text);
  const rows = isJson ? jsonRows(file, text) : csvRows(file, asSpreadsheetSavedIt(file, text));
  if (rows.length === 0) throw new UsageError(printable(`${file} holds no tickets.`));
  return rows;
}

/** Excel's plain "CSV" is in the system's code page, and nothing in the file says which. */
function asSpreadsheetSavedIt(file: string, text: string): string {
  if (!text.includes("\uFFFD")) return text;
  const bytes = readFileSync(file);
  if (bytes.includes("\uFFFD") || bytes.includes(0)) return text;
  console.error(printable(`${file} is not UTF-8, so it is read as Windows-1252 (Western Europe).`));
  // Without `stream`, Node 20 decodes it as Latin-1, and loses € and curly quotes.
  return new TextDecoder("windows-1252").decode(bytes, { stream: true }).replace(/\r\n?/g, "\n");
}

function checkLimits(file: string, line: number, length: number, rowsSoFar: number): void {
  if (length > MAX_RECORD_LENGTH) throw refusal(file, line, `over ${MAX_RECORD_LENGTH} characters`);
  if (rowsSoFar >= MAX_TICKETS) throw refusal(file, line, `over ${MAX_TICKETS} tickets`);
}

function jsonRows(file: string, text: string): Row[] {
  const rows: Row[] = [];
  for (const [index, written] of text.split("\n").entries()) {
    const [line, record] = [index + 1, written.trim()];
    if (record === "") continue;
    checkLimits(file, line, record.length, rows.length);
    if (!record.startsWith("{") || !record.endsWith("}")) {
      throw refusal(file, line, "write each ticket as one JSON object, on a line of its own");
    }
    if (record.includes("\uFFFD") && !readFileSync(file).includes("\uFFFD")) {
      throw refusal(file, line, "not UTF-8. Save the file as UTF-8");
    }
    rows.push({ line, json: parseJson(record, z.unknown(), `${file}:${line}`) });
  }
  return rows;
}

function csvRows(file: string, text: string): Row[] {
  const { line: headerLine, delimiter, names } = findHeader(file, text);
  const rows: Row[] = [];
  let nextLine = headerLine + 1;

  function addRow(cells: string[]): null {
    const [line, joined] = [nextLine, cells.join("")];
    nextLine += joined.split("\n").length;
    if (joined.trim() === "") return null;
    checkLimits(file, line, joined.length, rows.length);
    if (cells.slice(names.length).some((cell) => cell.trim() !== "")) {
      throw refusal(file, line, `more cells than headings. Quote a cell that holds "${delimiter}"`);
    }
    if (cells.length <= names.indexOf("tool")) throw refusal(file, line, "it has no tool cell");
    const named = names.map((name, at) => [name, cells[at]?.trim() ?? ""] as const);
    rows.push({ line, cells: new Map(named) });
    return null;
  }

  try {
    const body = text.split("\n").slice(headerLine).join("\n");
    parse(body, { ...csvOptions(delimiter), on_record: addRow });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const why = error.code === "CSV_MAX_RECORD_SIZE" ? "is too long" : "is not closed properly";
    throw refusal(file, nextLine, `a cell ${why}. Inside a quoted cell, write " as ""`);
  }
  return rows;
}

function csvOptions(delimiter: string): object {
  const max_record_size = 4 * MAX_RECORD_LENGTH;
  return { delimiter, max_record_size, relax_column_count: true, relax_quotes: true, trim: true };
}

/** The first line that names the two needed columns. A title or Excel's `sep=;` may be above it. */
function findHeader(
  file: string,
  text: string,
): { line: number; delimiter: string; names: string[] } {
  for (const [index, written] of text.split("\n", MAX_ROWS_ABOVE_HEADER + 1).entries()) {
    for (const delimiter of DELIMITERS) {
      const names = cellsOf(written, delimiter).map(columnName);
      if (!names.includes("body") || !names.includes("tool")) continue;
      const read = names.filter((name) => COLUMNS.includes(name.split(".")[0] ?? ""));
      const twice = read.find((name, at) => read.indexOf(name) !== at);
      if (twice) throw refusal(file, index + 1, `two columns are named ${shorten(twice, 40)}`);
      return { line: index + 1, delimiter, names };
    }
  }
  throw refusal(file, 1, 'not JSON Lines, and no CSV header names the columns "body" and "tool"');
}

function cellsOf(line: string, delimiter: string): string[] {
  try {
    return parse(line, csvOptions(delimiter))[0] ?? [];
  } catch {
    return [];
  }
}

/** A heading's case does not matter, but that of the name in `arguments.NAME` does. */
function columnName(heading: string): string {
  return heading.trim().replace(/^[^.]*/, (name) => name.toLowerCase());
}
