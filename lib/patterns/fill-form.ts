// Puts a server's form to a person, one field at a time, and sends nothing that they have not seen.
import type {
  ElicitRequestFormParams,
  ElicitResult,
  PrimitiveSchemaDefinition as Field,
} from "@modelcontextprotocol/client";
import { type FieldValue, hintFor, labelOf, readField } from "./form-fields.ts";
import { printable } from "./text.ts";

/** So that a script which keeps giving a wrong answer comes to an end. */
const MAX_TRIES = 5;

export type Form = Pick<ElicitRequestFormParams, "message" | "requestedSchema">;

/**
 * Shows text, which is already safe to print, and reads one line. It gives undefined when no line
 * will come: the input has ended, or `signal` says that the server has withdrawn its question.
 */
export type Prompt = (text: string, signal?: AbortSignal) => Promise<string | undefined>;

type Read<Value> = (line: string) => { value: Value } | { problem: string };
type Answer<Value> = { value: Value } | { action: "decline" | "cancel" };

/** Asks for each field, then shows all the answers for review. The user can leave at any point. */
export async function fillForm(
  form: Form,
  prompt: Prompt,
  signal?: AbortSignal,
): Promise<ElicitResult> {
  const { properties, required = [] } = form.requestedSchema;
  let preface = [printable(form.message), "Type /decline to refuse, or /cancel to close the form."];

  async function ask<Value>(question: string, read: Read<Value>): Promise<Answer<Value>> {
    for (let tries = 0; tries < MAX_TRIES && !signal?.aborted; tries++) {
      const line = (await prompt([...preface, question].join("\n"), signal))?.trim();
      if (line === undefined || line === "/cancel") break;
      if (line === "/decline") return { action: "decline" };
      const answer = read(line);
      preface = "problem" in answer ? [answer.problem] : [];
      if ("value" in answer) return answer;
    }
    return { action: "cancel" };
  }

  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const content: Record<string, FieldValue> = {};
    for (const [name, field] of Object.entries(properties)) {
      const isRequired = required.includes(name);
      const answer = await ask(questionFor(name, field, isRequired), readerFor(field, isRequired));
      if ("action" in answer) return answer;
      if (answer.value !== undefined) content[name] = answer.value;
    }

    const review = await ask(
      `Send ${printable(JSON.stringify(content))}? (yes, no or edit)`,
      readReview,
    );
    if ("action" in review) return review;
    if (review.value === "yes") return { action: "accept", content };
    if (review.value === "no") return { action: "decline" };
  }
  return { action: "cancel" };
}

function questionFor(name: string, field: Field, isRequired: boolean): string {
  const hints = [hintFor(field)];
  if (field.default !== undefined)
    hints.push(`empty for ${printable(JSON.stringify(field.default))}`);
  else if (!isRequired) hints.push("optional");
  return `${labelOf(name, field)} (${hints.join("; ")})`;
}

function readerFor(field: Field, isRequired: boolean): Read<FieldValue | undefined> {
  return (line) => {
    if (line !== "") return readField(field, line);
    const isMissing = isRequired && field.default === undefined;
    return isMissing ? { problem: "This field needs an answer." } : { value: field.default };
  };
}

function readReview(line: string): ReturnType<Read<string>> {
  const typed = line.toLowerCase();
  const value = ["yes", "no", "edit"].find((word) => typed === word || typed === word[0]);
  return value ? { value } : { problem: "Type yes, no or edit." };
}
