// Answers that the tests put to the check. Each wrong one breaks one sentence of the task.
import type { Answer } from "#lib/exercise";

const METHOD = "METHODS.includes(method)";
const TOOL = 'TOOLS.includes(headers.get("Mcp-Name") ?? "")';
const REVISION = 'headers.get("MCP-Protocol-Version") !== "2026-07-28"';

export const answers: Answer[] = [
  {
    name: "passes the whole request on",
    source: `
      const ALLOWED = /^2026-07-28 (server.discover .*|tools.list .*|tools.call (check|recount)_stock)$/;
      export function gateway(request, serverUrl) {
        const names = ["MCP-Protocol-Version", "Mcp-Method", "Mcp-Name"];
        const what = names.map((name) => request.headers.get(name)).join(" ");
        if (!ALLOWED.test(what)) return new Response(null, { status: 403 });
        const { method, body, signal } = request;
        const headers = [...request.headers].filter(([name]) => !/^(host|connection)$/.test(name));
        return fetch(serverUrl, { method, headers, body, signal, duplex: "half" });
      }`,
  },
  { name: "forgets the list", edits: [[', "tools/list"', ""]], advice: "tools/list did not" },
  { name: "forgets a tool", edits: [[', "recount_stock"', ""]], advice: "recount_stock did not" },
  {
    name: "refuses only resources",
    edits: [[METHOD, '!method.startsWith("resources/")']],
    advice: "prompts/get with",
  },
  {
    name: "allows completions",
    edits: [['"tools/list"', '"tools/list", "completion/complete"']],
    advice: "completion/complete with",
  },
  {
    name: "allows any method that names a stock tool",
    edits: [[METHOD, `${METHOD} || ${TOOL}`]],
    advice: "with Mcp-Name check_stock must get 403",
  },
  {
    name: "lists the forbidden tools",
    edits: [[TOOL, '!/order|refund/.test(headers.get("Mcp-Name"))']],
    advice: "=?base64?",
  },
  {
    name: "allows any tool with stock in its name",
    edits: [[TOOL, 'headers.get("Mcp-Name").includes("stock")']],
    advice: "order_stock must get 403",
  },
  { name: "refuses with 404", edits: [["status: 403", "status: 404"]], advice: "must get 403" },
  {
    name: "refuses only the revisions that say 2025",
    edits: [[REVISION, 'headers.get("MCP-Protocol-Version")?.startsWith("2025")']],
    advice: "At which revision",
  },
  {
    name: "checks the revision only if there is one",
    edits: [[REVISION, `headers.has("MCP-Protocol-Version") && ${REVISION}`]],
    advice: "no MCP-Protocol-Version",
  },
  {
    name: "checks the revision only for a call",
    edits: [[REVISION, `headers.get("Mcp-Method") === "tools/call" && ${REVISION}`]],
    advice: "and tools/list in its headers",
  },
  {
    name: "reads the body first",
    edits: [["  if (request.method", "  await request.clone().json();\n  if (request.method"]],
    advice: "from the headers alone",
  },
  { name: "drops Origin", edits: [["|origin", ""]], advice: "Pass Origin on" },
  { name: "drops the signal", edits: [["signal: request.signal,", ""]], advice: "hung up" },
  {
    name: "waits for the whole reply",
    edits: [["Response(reply.body", "Response(await reply.text()"]],
    advice: "No progress arrived",
  },
];
