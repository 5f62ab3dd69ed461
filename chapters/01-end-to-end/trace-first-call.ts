// Puts a relay between client and server, makes one call, and prints the messages that passed.
import { join } from "node:path";
import { connectStdio } from "#lib/connect-stdio";
import { tsCommand } from "#lib/launch";
import { scratchFolder } from "#lib/scratch";
import { startShopApi } from "#lib/shop/api";
import { readLog } from "#lib/wire/log";
import { drawMermaid } from "#lib/wire/mermaid";
import { printTrace } from "#lib/wire/print-trace";
import { throughRelay } from "#lib/wire/through-relay";

await using api = await startShopApi();
await using scratch = await scratchFolder();
const logFile = join(scratch.path, "wire.jsonl");

// The client launches the relay, and the relay launches the server.
const server = tsCommand(new URL("order-status-server.ts", import.meta.url), "--serve");
await using client = await connectStdio({ ...throughRelay(logFile, server), env: api.env });

await client.listTools();
await client.callTool({ name: "get_order_status", arguments: { order_id: "O-2476" } });
await client.close();

const log = readLog(logFile);
console.log(`server processes: ${log.filter((entry) => entry.event === "start").length}\n`);
console.log(printTrace(log, { full: [2, 5, 6] }));
console.log(`\n${drawMermaid(log)}`);
