// The client has the shop's variables, but its server does not inherit them. The server stops at
// once and names them, and the client reads why on stderr. With a short PATH, it never starts.
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import { connect } from "#lib/connect";
import { OneProcessTransport } from "#lib/connect-stdio";
import { type Launch, tsCommand } from "#lib/launch";
import { textOf } from "#lib/patterns/results";
import { startShopApi } from "#lib/shop/api";
import { messageOf } from "#lib/patterns/text";

await using api = await startShopApi();
Object.assign(process.env, api.env, { TZ: "Europe/Dublin", NODE_OPTIONS: "--no-warnings" });

for (const name of ["PATH", "TZ", "NODE_OPTIONS", "SHOP_API_URL", "SHOP_API_KEY"]) {
  console.log(`${name} is inherited: ${name in getDefaultEnvironment()}`);
}

async function launch(server: Launch, env: Record<string, string>): Promise<void> {
  const transport = new OneProcessTransport({ ...server, env, stderr: "pipe" });
  // Start to read at once. A pipe that no one reads fills up, and then the server blocks.
  const stderr = transport.stderr instanceof Readable ? text(transport.stderr) : "";

  try {
    await using client = await connect(transport);
    const call = { name: "get_order_status", arguments: { order_id: "O-2476" } };
    console.log(`  result: ${textOf(await client.callTool(call))}`);
  } catch (error) {
    console.log(`  client: ${messageOf(error)}`);
    for (const line of (await stderr).match(/^Cannot start.*/gm) ?? []) {
      console.log(`  stderr: ${line}`);
    }
  }
}

const sound = tsCommand(new URL("servers/sound.ts", import.meta.url));

console.log("\nLaunched with no env");
await launch(sound, {});

console.log("\nLaunched with the two variables in env");
await launch(sound, { SHOP_API_URL: api.url, SHOP_API_KEY: api.key });

console.log("\nLaunched with npx, and a PATH that lacks it");
await launch({ command: "npx", args: ["--version"] }, { PATH: import.meta.dirname });
