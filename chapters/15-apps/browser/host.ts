// A host's page with no model: it calls one tool, draws its view, and asks the user to confirm.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import {
  type AppBridge,
  getToolUiResourceUri,
  RESOURCE_MIME_TYPE,
} from "@modelcontextprotocol/ext-apps/app-bridge";
import { passQuestionsToUser } from "#lib/patterns/ask-user";
import { textOf } from "#lib/patterns/results";
import { messageOf } from "#lib/patterns/text";
import { drawView } from "./draw-view.ts";
import { element } from "./element.ts";

const dark = matchMedia("(prefers-color-scheme: dark)");
const sandbox = new URL(await (await fetch("/sandbox-url")).text());
const client = new Client(
  { name: "support-desk", version: "0.1.0" },
  {
    versionNegotiation: { mode: "auto" },
    capabilities: {
      elicitation: { form: {} },
      extensions: { "io.modelcontextprotocol/ui": { mimeTypes: [RESOURCE_MIME_TYPE] } },
    },
  },
);
passQuestionsToUser(client, "shop", askInDialog);
await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", location.href)));

/** The dialog is the host's own, outside the frame, where no view can draw or click. */
async function askInDialog(question: string): Promise<boolean> {
  const dialog = element("confirm", HTMLDialogElement);
  // A second question must not share the answer to the one that is open, or change its words.
  if (dialog.open) return false;
  element("question", HTMLElement).textContent = question;
  dialog.returnValue = "no";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  return dialog.returnValue === "yes";
}

let bridge: AppBridge | undefined;
const sendTheme = (): void => bridge?.setHostContext({ theme: dark.matches ? "dark" : "light" });
dark.addEventListener("change", sendTheme);

async function showOrder(): Promise<void> {
  const tool = (await client.listTools()).tools.find(({ name }) => name === "show_order");
  const args = {
    order_id: element("order", HTMLInputElement).value,
    customer_says: element("says", HTMLTextAreaElement).value,
  };
  const result = await client.callTool({ name: "show_order", arguments: args });
  element("result", HTMLElement).textContent = textOf(result);

  const uri = tool && getToolUiResourceUri(tool);
  if (!uri) return;
  await bridge?.close();
  bridge = await drawView({ client, uri, args, result }, element("frames", HTMLElement), sandbox);
  sendTheme();
  bridge.onupdatemodelcontext = async ({ content = [] }) => {
    element("context", HTMLElement).textContent = textOf({ content });
    return {};
  };
}

const form = element("call", HTMLFormElement);
form.onsubmit = (event) => {
  event.preventDefault();
  showOrder().catch((error: unknown) => {
    element("result", HTMLElement).textContent = messageOf(error);
  });
};
form.requestSubmit();
