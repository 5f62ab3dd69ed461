// The tools of several servers as one list, and the way back from a call to its server.
import type { Client, Tool } from "@modelcontextprotocol/client";
import { resultAsText } from "./results.ts";
import { withinServerTime } from "./server-time.ts";
import { messageOf, printable } from "./text.ts";
import { visibleTo } from "./tool-visibility.ts";

const TIMEOUT_MS = 30_000;

export interface Connection {
  /** The host's name for the server: letters, digits and hyphens. Never the server's own claim. */
  label: string;
  client: Client;
  /** The user vouches for this server, so its annotations count. */
  trusted?: boolean;
  /** How long the server may take over a request. The default is 30 seconds. */
  timeoutMs?: number;
}

/** What a model is shown of a tool. */
export type ListedTool = Pick<Tool, "name" | "description" | "inputSchema">;

/** A tool under the name that the model sees. `definition` is what its server listed. */
export interface HostTool extends ListedTool {
  server: Connection;
  definition: Tool;
}

/** What the model asked for. Nothing has checked the arguments yet. */
export interface Call {
  tool: HostTool;
  arguments: Record<string, unknown>;
}

/** What the model is told of a call. */
export interface Outcome {
  text: string;
  isError: boolean;
}

/** Lists every server's tools. What cannot be offered is in `problems`. The rest still works. */
export async function gatherTools(
  servers: Connection[],
): Promise<{ tools: HostTool[]; problems: string[] }> {
  checkLabels(servers);
  const tools = new Map<string, HostTool>();
  const problems: string[] = [];

  for (const server of servers) {
    const listed = await listTools(server).catch(() => {
      problems.push(`The ${server.label} server did not list its tools.`);
      return [];
    });
    for (const definition of listed) {
      // A server can keep a tool for its own interface, in an MCP App.
      if (!visibleTo("model", definition)) continue;
      // MCP allows dots and 128 characters. Many model endpoints allow no dots, and 64.
      const name = `${server.label}__${definition.name.replace(/[^\w-]/g, "_")}`;
      if (name.length > 64 || tools.has(name)) {
        problems.push(`${name.slice(0, 64)} is left out: its name is too long, or is taken.`);
        continue;
      }
      const { description, inputSchema } = definition;
      tools.set(name, { name, description, inputSchema, server, definition });
    }
  }
  return { tools: [...tools.values()], problems };
}

/** Makes a call, and asks no one. A server that fails gives an outcome, like a tool that fails. */
export async function sendCall({ tool, arguments: args }: Call): Promise<Outcome> {
  const { client, label, timeoutMs = TIMEOUT_MS } = tool.server;
  try {
    const params = { name: tool.definition.name, arguments: args };
    const result = await withinServerTime(client, timeoutMs, (options) =>
      client.callTool(params, options),
    );
    return { text: resultAsText(result), isError: result.isError === true };
  } catch (error) {
    // The cause can hold an address, so it goes to the log and not to the model.
    console.error(printable(`${tool.name}: ${messageOf(error)}`));
    const text = `The ${label} server gave no result. The call may have run. Do not repeat it.`;
    return { text, isError: true };
  }
}

/** If closed, or if the server has no tools, the SDK lists nothing and says so on stdout. */
async function listTools({ client, timeoutMs = TIMEOUT_MS }: Connection): Promise<Tool[]> {
  const capabilities = client.getServerCapabilities();
  if (!capabilities) throw new Error("The client is not connected.");
  if (!capabilities.tools) return [];
  return (await client.listTools(undefined, { timeout: timeoutMs })).tools;
}

/** A label has no underscore, so no server can make a name that starts like another's. */
function checkLabels(servers: Connection[]): void {
  const seen = new Set<string>();
  for (const { label } of servers) {
    if (!/^[a-z\d-]+$/i.test(label) || seen.has(label)) {
      throw new Error(`The label "${label}" must be unique, and only letters, digits and hyphens.`);
    }
    seen.add(label);
  }
}
