// A client lists a tool, and then the server is redeployed under it. Of four changes to the tool,
// two break that client.
import { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { connectInProcess } from "#lib/in-process";
import { textOf } from "#lib/patterns/results";
import { messageOf } from "#lib/patterns/text";

const text = z.string();
const ORDER = { status: "shipped", tracking_number: "PX99028188" };

interface Version {
  input: z.ZodObject;
  output: z.ZodObject;
}

const first: Version = {
  input: z.strictObject({ order_id: text }),
  output: z.object({ status: text }),
};
const withTracking = first.output.extend({ tracking_number: text });

function serverWith(tools: Record<string, Version>): McpServer {
  const server = new McpServer({ name: "shop-orders", version: "0.1.0" });
  for (const [name, { input, output }] of Object.entries(tools)) {
    server.registerTool(name, { inputSchema: input, outputSchema: output }, () => ({
      structuredContent: output.parse(ORDER),
    }));
  }
  return server;
}

const CHANGES: Record<string, Record<string, Version>> = {
  "Rename an argument": { get_status: { ...first, input: z.strictObject({ id: text }) } },
  "Add an optional argument": {
    get_status: { ...first, input: first.input.extend({ language: text.optional() }) },
  },
  "Add an output field": { get_status: { ...first, output: withTracking } },
  "Add a tool beside the old one": {
    get_status: first,
    get_tracking: { ...first, output: withTracking },
  },
};

for (const [change, tools] of Object.entries(CHANGES)) {
  let deployed: Record<string, Version> = { get_status: first };
  await using client = await connectInProcess(() => serverWith(deployed));
  await client.listTools();

  deployed = tools;
  console.log(change);
  try {
    const result = await client.callTool({ name: "get_status", arguments: { order_id: "O-2476" } });
    console.log(`  ${textOf(result)}`);
  } catch (error) {
    console.log(`  threw: ${messageOf(error)}`);
  }
}
