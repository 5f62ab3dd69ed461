// A tool that needs three things from the client: a name, a sentence from its model, and a folder.
import {
  acceptedContent,
  type CallToolResult,
  type CreateMessageRequestParamsBase,
  type ElicitRequestFormParams,
  inputRequired,
  type InputRequiredResult,
  inputResponse,
  McpServer,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import { ToolError } from "#lib/patterns/mask-errors";

const Signature = z.object({ name: z.string() });
const Text = z.object({ text: z.string() });

const whoSigns: ElicitRequestFormParams = {
  message: "Who signs the apology?",
  requestedSchema: { type: "object", properties: { name: { type: "string" } }, required: ["name"] },
};
const oneSentence: CreateMessageRequestParamsBase = {
  messages: [{ role: "user", content: { type: "text", text: "Apologise for a late parcel." } }],
  maxTokens: 40,
};

type Handler = (ctx: ServerContext) => Promise<CallToolResult | InputRequiredResult>;

export function buildServer(handler: Handler): McpServer {
  const server = new McpServer({ name: "shop-apologies", version: "0.1.0" });
  server.registerTool("draft_apology", { description: "Draft an apology." }, handler);
  return server;
}

/** Sends its own requests to the client, and waits for each answer. */
export async function pushing(ctx: ServerContext): Promise<CallToolResult> {
  const signed = await ctx.mcpReq.elicitInput(whoSigns);
  const sampled = await ctx.mcpReq.requestSampling(oneSentence);
  const { roots } = await ctx.mcpReq.send({ method: "roots/list" });
  return draft(signed.content, sampled.content, roots[0]?.uri);
}

/** Returns its requests. The client calls again with the answers. */
export async function returning(ctx: ServerContext): ReturnType<Handler> {
  const answers = ctx.mcpReq.inputResponses;
  const signed = inputResponse(answers, "signature");
  const sampled = inputResponse(answers, "sentence");
  const listed = inputResponse(answers, "folders");

  if (signed.kind !== "elicit" || sampled.kind !== "sampling" || listed.kind !== "roots") {
    return inputRequired({
      inputRequests: {
        signature: inputRequired.elicit(whoSigns),
        sentence: inputRequired.createMessage(oneSentence),
        folders: inputRequired.listRoots(),
      },
    });
  }
  return draft(acceptedContent(answers, "signature"), sampled.result.content, listed.roots[0]?.uri);
}

function draft(signature: unknown, sentence: unknown, folder = "no folder"): CallToolResult {
  const name = Signature.safeParse(signature).data?.name;
  const text = Text.safeParse(sentence).data?.text;
  if (!name || !text) throw new ToolError("An apology needs a name and a sentence.");
  return { content: [{ type: "text", text: `"${text} ${name}", for ${folder}` }] };
}
