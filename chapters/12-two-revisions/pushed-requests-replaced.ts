// A tool that pushes elicitation, sampling and roots requests fails at 2026-07-28. One that returns
// them works at both revisions. The user's and the model's answers are scripted.
import { InMemoryTransport, type VersionNegotiationMode } from "@modelcontextprotocol/client";
import type { McpServerFactory } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { connect } from "#lib/connect";
import { textOf } from "#lib/patterns/results";
import { buildServer, pushing, returning } from "./servers/apology.ts";

async function callWith(mode: VersionNegotiationMode, factory: McpServerFactory): Promise<void> {
  const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
  serveStdio(factory, { transport: serverEnd });
  await using client = await connect(clientEnd, {
    versionNegotiation: { mode },
    capabilities: { elicitation: { form: {} }, sampling: {}, roots: {} },
  });

  // The same three handlers answer a pushed request and a returned one.
  client.setRequestHandler("elicitation/create", () => ({
    action: "accept",
    content: { name: "Fernhill Support" },
  }));
  client.setRequestHandler("sampling/createMessage", () => ({
    model: "scripted",
    role: "assistant",
    content: { type: "text", text: "We are sorry that your parcel is late." },
  }));
  client.setRequestHandler("roots/list", () => ({ roots: [{ uri: "file:///drafts" }] }));

  const result = await client.callTool({ name: "draft_apology" });
  const outcome = `${result.isError ? "isError: " : ""}${textOf(result)}`;
  console.log(`  ${client.getNegotiatedProtocolVersion()}: ${outcome}`);
}

for (const [name, handler] of Object.entries({ pushing, returning })) {
  console.log(name);
  await callWith("legacy", () => buildServer(handler));
  await callWith("auto", () => buildServer(handler));
}
