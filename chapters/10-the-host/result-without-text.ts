// A result can hold a resource, a link or an image, and no text block. A host that takes only text
// tells its model nothing, or half of it.
import { type ContentBlock, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { show } from "#lib/host/transcript";
import { connectInProcess } from "#lib/in-process";
import { resultAsText, textOf } from "#lib/patterns/results";

const papers: Record<string, ContentBlock[]> = {
  note: [{ type: "resource", resource: { uri: "carrier://notes/7", text: "Left at number 12." } }],
  receipt: [{ type: "resource_link", uri: "carrier://receipts/7", name: "Signed receipt" }],
  damage: [
    { type: "text", text: "The state of the parcel:" },
    { type: "image", mimeType: "image/png", data: "iVBORw0KGgo=" },
  ],
};

await using client = await connectInProcess(() => {
  const server = new McpServer({ name: "parcel-carrier", version: "1.0.0" });
  const inputSchema = z.object({ kind: z.enum(Object.keys(papers)) });
  server.registerTool("get_paper", { inputSchema }, ({ kind }) => ({
    content: papers[kind] ?? [],
  }));
  return server;
});

for (const kind of Object.keys(papers)) {
  const result = await client.callTool({ name: "get_paper", arguments: { kind } });
  console.log(`${kind}: ${result.content.map((block) => block.type).join(", ")}`);
  show("only the text", textOf(result) || "No text.");
  show("every kind", resultAsText(result));
}
