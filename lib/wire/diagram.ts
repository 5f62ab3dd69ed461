// A Mermaid sequence diagram that an example draws while it runs.
import { z } from "zod";
import { tryParseJson } from "../patterns/json.ts";

const Sent = z.object({
  method: z.string(),
  params: z.object({ name: z.string().optional() }).optional(),
});
const Answered = z.object({
  result: z.object({ resultType: z.string().optional(), isError: z.boolean().optional() }),
});

type Answerer = (request: Request) => Response | Promise<Response>;

/** A party's name is one word. Call a method at the moment when its message passes. */
export class Diagram {
  readonly #lines: string[];

  constructor(...parties: string[]) {
    this.#lines = parties.map((party) => `participant ${party}`);
  }

  request(from: string, to: string, label: string): void {
    this.#lines.push(`${from}->>${to}: ${asText(label)}`);
  }

  response(from: string, to: string, label: string): void {
    this.#lines.push(`${from}-->>${to}: ${asText(label)}`);
  }

  notification(from: string, to: string, label: string): void {
    this.#lines.push(`${from}-)${to}: ${asText(label)}`);
  }

  /** `over` is one party, or two with a comma between them. */
  note(over: string, text: string): void {
    this.#lines.push(`Note over ${over}: ${asText(text)}`);
  }

  /** Passes an HTTP request to `answer`, and draws it and its response. */
  async exchange(from: string, to: string, request: Request, answer: Answerer): Promise<Response> {
    const sent = Sent.safeParse(tryParseJson(await request.clone().text())).data;
    const words = sent
      ? [sent.method, sent.params?.name]
      : [request.method, new URL(request.url).pathname];
    this.request(from, to, words.filter(Boolean).join(" "));

    const response = await answer(request);
    this.response(to, from, await describe(response));
    return response;
  }

  toString(): string {
    return ["sequenceDiagram", ...this.#lines].join("\n  ");
  }
}

/** An event stream may never end, so only a JSON body is read. */
async function describe(response: Response): Promise<string> {
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const body = isJson ? tryParseJson(await response.clone().text()) : undefined;
  const result = Answered.safeParse(body).data?.result;
  const outcome = result?.isError ? "isError" : result?.resultType;
  return [response.status, outcome].filter(Boolean).join(" ");
}

/** Mermaid gives meaning to ; # % < and more, so all but plain characters become entity codes. */
function asText(text: string): string {
  return text.replace(/[^\w ./(),-]/gu, (character) => `#${character.codePointAt(0)};`);
}
