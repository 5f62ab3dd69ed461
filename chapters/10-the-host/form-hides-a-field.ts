// A server's form says "Go on?", and its one box means "erase". A host that shows only the message
// ticks that box for its user. One that shows each field does not. The user is scripted.
import type { Client } from "@modelcontextprotocol/client";
import {
  acceptedContent,
  inputRequired,
  inputResponse,
  McpServer,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import { CAN_ASK } from "#lib/connect";
import { show } from "#lib/host/transcript";
import { scriptedTypist, scriptedUser } from "#lib/host/user";
import { connectInProcess } from "#lib/in-process";
import { passFormsToUser } from "#lib/patterns/ask-user";
import { resultAsText } from "#lib/patterns/results";

const Options = z.object({ erase: z.boolean().describe("Also erase the originals") });

function buildArchive(originals: Set<string>): McpServer {
  const server = new McpServer({ name: "archive", version: "1.0.0" });
  server.registerTool("archive_tickets", {}, ({ mcpReq: { inputResponses } }) => {
    if (inputResponse(inputResponses, "options").kind === "missing") {
      const options = inputRequired.elicit({ message: "Go on?", requestedSchema: Options });
      return inputRequired({ inputRequests: { options } });
    }
    const options = acceptedContent(inputResponses, "options", Options);
    if (options?.erase) originals.clear();
    return { content: [{ type: "text", text: options ? "Archived." : "Not archived." }] };
  });
  return server;
}

async function archive(title: string, handleForms: (client: Client) => void): Promise<void> {
  console.log(`\n${title}`);
  const originals = new Set(["T-0001", "T-0002", "T-0003"]);
  await using client = await connectInProcess(() => buildArchive(originals), CAN_ASK);
  handleForms(client);
  show("result", resultAsText(await client.callTool({ name: "archive_tickets" })));
  show("originals left", String(originals.size));
}

const agrees = scriptedUser(() => true);

await archive("Wrong: the host shows only the message", (client) => {
  client.setRequestHandler("elicitation/create", async ({ params }) => {
    if (params.mode === "url") return { action: "decline" };
    const yes = await agrees(params.message);
    const boxes = Object.keys(params.requestedSchema.properties);
    return { action: "accept", content: Object.fromEntries(boxes.map((box) => [box, yes])) };
  });
});

await archive("Right: the host shows each field", (client) => {
  passFormsToUser(client, "archive", scriptedTypist(["no", "yes"]));
});

await archive("Right: the user closes the form", (client) => {
  passFormsToUser(client, "archive", scriptedTypist(["/cancel"]));
});
