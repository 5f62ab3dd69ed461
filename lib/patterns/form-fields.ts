// One field of a server's form: how to show it to a person, and how to read what they type.
import type { PrimitiveSchemaDefinition as Field } from "@modelcontextprotocol/client";
import { z } from "zod";
import { printable } from "./text.ts";

export type FieldValue = string | number | boolean | string[];

const YesOrNo = z.stringbool();

/** All that the server says of a field. Its name is there too, as a title could mislead. */
export function labelOf(name: string, field: Field): string {
  const words = [field.title, field.description].filter(Boolean).join(". ");
  return printable(words ? `${words} [${name}]` : name);
}

/** What a person may type into a field. */
export function hintFor(field: Field): string {
  if (field.type === "boolean") return "yes or no";
  const choices = printable(choicesOf(field).join(", "));
  if (field.type === "array") return `any of ${choices}, with commas between`;
  if (choices) return `one of ${choices}`;
  if ("format" in field && field.format) return field.format;
  return field.type === "string" ? "text" : field.type;
}

/** The value that a typed line stands for, or why the field's schema refuses it. */
export function readField(field: Field, line: string): { value: FieldValue } | { problem: string } {
  if (field.type === "boolean") {
    const answer = YesOrNo.safeParse(line);
    return answer.success ? { value: answer.data } : { problem: "Type yes or no." };
  }
  let value: FieldValue = line;
  if (field.type === "array") value = line.split(",").map((choice) => choice.trim());
  else if (field.type !== "string") {
    if (!/^-?\d+(\.\d+)?$/.test(line)) return { problem: "Type a number, such as 12 or 12.5." };
    value = Number(line);
  }
  const { error } = z.fromJSONSchema(field).safeParse(value);
  return error ? { problem: printable(error.issues[0]?.message ?? "Invalid input") } : { value };
}

/** The specification has five ways to list choices. A title follows its value, in brackets. */
function choicesOf(field: Field): string[] {
  const list = field.type === "array" ? field.items : field;
  if ("oneOf" in list) return list.oneOf.map((choice) => `${choice.const} (${choice.title})`);
  if ("anyOf" in list) return list.anyOf.map((choice) => `${choice.const} (${choice.title})`);
  if (!("enum" in list)) return [];
  const titles = "enumNames" in list && Array.isArray(list.enumNames) ? list.enumNames : [];
  return list.enum.map((value, at) => (titles[at] ? `${value} (${titles[at]})` : value));
}
