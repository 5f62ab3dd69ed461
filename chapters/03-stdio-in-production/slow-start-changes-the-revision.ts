// A server that loads its catalogue first misses the client's probe, and the client settles for a
// 2025 revision with no error. A pin makes that an error, and loading later removes the cause.
import { EventEmitter, once } from "node:events";
import type { ClientOptions, JSONRPCMessage } from "@modelcontextprotocol/client";
import { connect } from "#lib/connect";
import { OneProcessTransport } from "#lib/connect-stdio";
import { tsCommand } from "#lib/launch";
import { textOf } from "#lib/patterns/results";
import { startShopApi } from "#lib/shop/api";
import { messageOf } from "#lib/patterns/text";

async function start(flag: string, options: ClientOptions): Promise<void> {
  // The API is slow: it holds back the catalogue until the client has finished with its probe.
  const probe = new EventEmitter();
  const probeOver = once(probe, "over");
  await using api = await startShopApi((_request, answer) => probeOver.then(answer));

  class WatchedTransport extends OneProcessTransport {
    override send(message: JSONRPCMessage): Promise<void> {
      if ("method" in message && message.method !== "server/discover") probe.emit("over");
      return super.send(message);
    }
    override close(): Promise<void> {
      probe.emit("over");
      return super.close();
    }
  }

  const server = tsCommand(new URL("servers/slow-start.ts", import.meta.url), flag);
  const transport = new WatchedTransport({ ...server, env: api.env });
  try {
    await using client = await connect(transport, options);
    console.log(`  revision: ${client.getNegotiatedProtocolVersion()}`);
    console.log(`  result: ${textOf(await client.callTool({ name: "count_products" }))}`);
  } catch (error) {
    console.log(`  error: ${messageOf(error)}`);
  }
}

const pin = { pin: "2026-07-28" };
const probe = { timeoutMs: 100 };

console.log("Loads first, mode auto");
await start("--eager", { versionNegotiation: { mode: "auto", probe } });

console.log("Loads first, pinned");
await start("--eager", { versionNegotiation: { mode: pin, probe } });

console.log("Loads on first use, pinned");
await start("--lazy", { versionNegotiation: { mode: pin } });
