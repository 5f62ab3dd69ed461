// The suite's resources and prompts.
import {
  completable,
  type ContentBlock,
  type GetPromptResult,
  type McpServer,
  ResourceTemplate,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import { embedded, image, text } from "./samples.ts";

export function registerContent(server: McpServer): void {
  registerResources(server);
  registerPrompts(server);
}

function registerResources(server: McpServer): void {
  server.registerResource("text", "test://static-text", { description: "Text." }, (uri) => ({
    contents: [{ uri: uri.href, mimeType: "text/plain", text: "Some text." }],
  }));
  server.registerResource("image", "test://static-binary", { description: "An image." }, (uri) => ({
    contents: [{ uri: uri.href, mimeType: image.mimeType, blob: image.data }],
  }));
  const template = new ResourceTemplate("test://template/{id}/data", { list: undefined });
  server.registerResource("record", template, { description: "A record." }, (uri, { id }) => ({
    contents: [{ uri: uri.href, mimeType: "application/json", text: JSON.stringify({ id }) }],
  }));

  // No resource here ever changes, so a 2025 subscriber has nothing to be told.
  server.server.registerCapabilities({ resources: { subscribe: true } });
  server.server.setRequestHandler("resources/subscribe", () => ({}));
  server.server.setRequestHandler("resources/unsubscribe", () => ({}));
}

function registerPrompts(server: McpServer): void {
  server.registerPrompt("test_simple_prompt", { description: "Text." }, () =>
    prompt(text("Hello.")),
  );
  server.registerPrompt("test_prompt_with_image", { description: "An image." }, () =>
    prompt(image),
  );
  server.registerPrompt(
    "test_prompt_with_arguments",
    {
      description: "Its two arguments.",
      argsSchema: z.object({
        arg1: completable(z.string(), (start) => [`${start}cel`]),
        arg2: z.string(),
      }),
    },
    ({ arg1, arg2 }) => prompt(text(`${arg1} and ${arg2}`)),
  );
  server.registerPrompt(
    "test_prompt_with_embedded_resource",
    { description: "A resource.", argsSchema: z.object({ resourceUri: z.string() }) },
    ({ resourceUri }) => prompt(embedded(resourceUri)),
  );
}

export function prompt(content: ContentBlock): GetPromptResult {
  return { messages: [{ role: "user", content }] };
}
