// Runs each client against each server over each transport, and prints what works in a table.
import { createMcpHandler, isLegacyRequest } from "@modelcontextprotocol/server";
import { tsCommand } from "#lib/launch";
import type { App } from "#lib/loopback";
import { messageOf } from "#lib/patterns/text";
import { type AnyClient, type Target, v1Client, v2Client } from "./clients/either.ts";
import { buildTrialV1 } from "./servers/trial-v1.ts";
import { buildTrialV2 } from "./servers/trial-v2.ts";
import { withV1Sessions } from "./servers/sessions.ts";

const old = withV1Sessions(buildTrialV1);
const strict = createMcpHandler(buildTrialV2, { legacy: "reject" });
const routed: App = {
  fetch: async (request) => ((await isLegacyRequest(request)) ? old : strict).fetch(request),
};

const program = new URL("servers/trial-stdio.ts", import.meta.url);
const servers: [transport: string, name: string, target: Target][] = [
  ["stdio", "v1", tsCommand(program, "v1")],
  ["stdio", "v2", tsCommand(program, "v2")],
  ["stdio", "v2 strict", tsCommand(program, "v2 strict")],
  ["HTTP", "v1", old],
  ["HTTP", "v2", createMcpHandler(buildTrialV2)],
  ["HTTP", "v2 strict", strict],
  ["HTTP", "routed", routed],
];
const clients: Record<string, (target: Target) => Promise<AnyClient>> = {
  v1: v1Client,
  "v2 auto": (target) => v2Client(target, "auto"),
  "v2 pinned": (target) => v2Client(target, { pin: "2026-07-28" }),
};

async function whatWorks(connected: AnyClient): Promise<string[]> {
  await using client = connected;
  const asked = (await client.call("ask")) === "accept";

  // The tool reports progress and then waits. Its first report is the cue to cancel it.
  const stop = new AbortController();
  await client.call("wait", { signal: stop.signal, onprogress: () => stop.abort() }).catch(String);
  const cancelled = (await client.call("was_cancelled")) === "true";

  const features = [stop.signal.aborted, asked, cancelled].map((works) => (works ? "yes" : "LOST"));
  return [client.revision ?? "unknown", ...features];
}

function noSharedRevision(error: unknown): undefined {
  if (!/protocol version/i.test(messageOf(error))) throw error;
}

function printRow(...cells: string[]): void {
  console.log(cells.reduce((row, cell, column) => row.padEnd(column * 12) + cell));
}

printRow("transport", "server", "client", "revision", "progress", "questions", "cancelling");
for (const [transport, server, target] of servers) {
  const connections = Object.entries(clients).map(async ([name, connect]) => ({
    name,
    client: await connect(target).catch(noSharedRevision),
  }));
  console.log();
  for (const { name, client } of await Promise.all(connections)) {
    printRow(transport, server, name, ...(client ? await whatWorks(client) : ["none"]));
  }
}
