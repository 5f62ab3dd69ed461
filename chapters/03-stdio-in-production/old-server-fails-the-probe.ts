// Some older servers ignore server/discover, and some exit on it. A bounded probe gets past the
// first kind, and a fresh process gets past the second.
import type { Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { connect } from "#lib/connect";
import { OneProcessTransport } from "#lib/connect-stdio";
import { tsCommand } from "#lib/launch";
import { messageOf } from "#lib/patterns/text";

async function probe(title: string, transport: Transport, timeoutMs?: number): Promise<void> {
  console.log(title);
  try {
    await using client = await connect(transport, {
      versionNegotiation: { mode: "auto", probe: { timeoutMs } },
    });
    console.log(`  revision: ${client.getNegotiatedProtocolVersion()}`);
  } catch (error) {
    console.log(`  error: ${messageOf(error)}`);
  }
}

const file = new URL("servers/brittle.ts", import.meta.url);
const [ignores, exits] = [tsCommand(file), tsCommand(file, "--exit")];

await probe("It ignores the probe", new OneProcessTransport(ignores), 200);
await probe("It exits, probed in place", new OneProcessTransport(exits));
await probe("It exits, probed in a spare process", new StdioClientTransport(exits));
