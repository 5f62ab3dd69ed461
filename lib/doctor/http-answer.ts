// Reads the answer out of an HTTP response, or says what came instead.
import { createParser } from "eventsource-parser";
import { type Answer, answerIn, MAX_MESSAGE_BYTES, parseMessage } from "./channel.ts";

export async function readAnswer(response: Response, id: number): Promise<Answer> {
  const { status, headers } = response;
  const type = headers.get("Content-Type")?.split(";")[0]?.trim().toLowerCase();
  const location = headers.get("Location");
  const seen = `HTTP ${status}, ${location ? `to ${location}` : (type ?? "no content type")}`;
  const answerOf = (text: string): Answer | undefined => {
    const message = parseMessage(text);
    return message && answerIn(message, id);
  };

  let answer: Answer | undefined;
  const events = createParser({ onEvent: ({ data }) => void (answer ??= answerOf(data)) });
  const decoder = new TextDecoder();
  let text = "";
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    bytes += chunk.length;
    if (bytes > MAX_MESSAGE_BYTES) {
      const why = `${seen}, over 10 MiB`;
      return {
        kind: "none",
        verdict: "Its answer is too long.",
        why,
        evidence: [],
        fix: "Send less at once.",
      };
    }
    const piece = decoder.decode(chunk, { stream: true });
    text += piece;
    // The stream may stay open after the answer, so each event is read as it arrives.
    if (type === "text/event-stream") events.feed(piece);
    if (answer) return answer;
  }

  if (type === "application/json") answer = answerOf(text);
  if (answer?.kind === "error" || (answer && response.ok)) return answer;
  const evidence = text.trim() ? [`body: ${text.trim()}`] : [];
  return { kind: "none", why: `${seen}, with no JSON-RPC answer`, evidence, ...explain(status) };
}

function explain(status: number): { verdict: string; fix: string } {
  if (status >= 300 && status < 400) {
    return {
      verdict: "It redirects to another origin, in a loop, or in a way that drops the POST.",
      fix: "Use the final address, if you trust it.",
    };
  }
  if (status === 403) {
    return {
      verdict: "It forbids the request.",
      fix: "Check which Host names it allows, and whether it wants a key, which --header sends.",
    };
  }
  if (status === 404 || status === 405) {
    return {
      verdict: "It answers, but has no Streamable HTTP endpoint at this path.",
      fix: "Check the path, which is often /mcp. Doctor does not speak the old HTTP+SSE transport.",
    };
  }
  if (status >= 500) {
    return { verdict: "The server, or its proxy, failed.", fix: "Read the logs of both." };
  }
  return {
    verdict: "It answers, but not as an MCP server.",
    fix: "Check that this is the MCP endpoint, and that it sends JSON or an event stream.",
  };
}
