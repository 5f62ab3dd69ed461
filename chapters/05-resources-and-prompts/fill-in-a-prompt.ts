// Gets the prompt draft_reply, with good arguments and with bad ones.
import { ProtocolError } from "@modelcontextprotocol/client";
import { connectInProcess } from "#lib/in-process";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";

await using api = await startShopApi();
const services = createServices(api.env);
await using client = await connectInProcess(() => buildServer(services));

async function get(args: Record<string, string>): Promise<void> {
  console.log(`draft_reply ${JSON.stringify(args)}`);
  try {
    const { messages } = await client.getPrompt({ name: "draft_reply", arguments: args });
    for (const { role, content } of messages) {
      if (content.type === "resource") console.log(`  ${role} embeds: ${content.resource.uri}`);
      if (content.type === "text") console.log(`  ${role} says: ${content.text}`);
    }
  } catch (error) {
    if (!(error instanceof ProtocolError)) throw error;
    console.log(`  error ${error.code}: ${error.message}`);
  }
}

await get({ order_id: "#2476", policy: "shipping" });
await get({ order_id: "O-7144", policy: "shipping" });
await get({ order_id: "O-2476" });
