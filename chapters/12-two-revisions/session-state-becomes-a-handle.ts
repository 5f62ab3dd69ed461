// State that a session kept is lost, with no error, when each request gets a new server. An explicit
// handle brings it back.
import { type Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { connect } from "#lib/connect";
import { connectInProcess } from "#lib/in-process";
import { textOf } from "#lib/patterns/results";
import { buildWithHandles, buildWithSessionState, Started } from "./servers/returns.ts";

async function add(client: Client, sku: string, return_id?: string): Promise<void> {
  const result = await client.callTool({ name: "add_to_return", arguments: { return_id, sku } });
  console.log(`  add ${sku}: ${result.isError ? "isError: " : ""}${textOf(result)}`);
}

async function start(client: Client): Promise<string> {
  const result = await client.callTool({ name: "start_return" });
  return Started.parse(result.structuredContent).return_id;
}

console.log("Session state, one server for the connection");
const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
await buildWithSessionState().connect(serverEnd);
await using inSession = await connect(clientEnd);
await add(inSession, "K-101");
await add(inSession, "K-113");

console.log("The same code, one server for each request");
await using forgetful = await connectInProcess(buildWithSessionState);
await add(forgetful, "K-101");
await add(forgetful, "K-113");

console.log("A handle");
const returns = new Map<string, Set<string>>();
await using client = await connectInProcess(() => buildWithHandles(returns));
const returnId = await start(client);
await add(client, "K-101", returnId);
await add(client, "K-113", returnId);

console.log("A second handle on the same client");
await add(client, "G-107", await start(client));

console.log("A handle that the server never issued");
await add(client, "G-107", "R-1");
