// The host's side of a view: the frame, and the bridge that carries its messages.
import type { CallToolResult, Client } from "@modelcontextprotocol/client";
import {
  AppBridge,
  McpUiResourceMetaSchema,
  PostMessageTransport,
  RESOURCE_MIME_TYPE,
} from "@modelcontextprotocol/ext-apps/app-bridge";
import { forwardViewCalls } from "#lib/patterns/view-tools";

export interface View {
  client: Client;
  uri: string;
  /** The tool call that the view shows. */
  args: Record<string, unknown>;
  result: CallToolResult;
}

/** Draws a view in `place`. The sandbox is a page of the host's, on another origin. */
export async function drawView(view: View, place: Element, sandbox: URL): Promise<AppBridge> {
  const [page] = (await view.client.readResource({ uri: view.uri })).contents;
  if (page?.mimeType !== RESOURCE_MIME_TYPE || !("text" in page)) {
    throw new Error(`${view.uri} is not a view that this host can draw.`);
  }
  const { csp = {} } = McpUiResourceMetaSchema.parse(page._meta?.ui ?? {});

  const frame = Object.assign(document.createElement("iframe"), { title: "The server's view" });
  frame.sandbox.add("allow-scripts", "allow-same-origin");
  place.replaceChildren(frame);
  if (!frame.contentWindow) throw new Error("The frame is not on the page.");

  const bridge = new AppBridge(
    null,
    { name: "support-desk", version: "0.1.0" },
    { serverTools: {}, updateModelContext: { text: {} } },
  );
  forwardViewCalls(bridge, view.client);
  bridge.onsandboxready = () => void bridge.sendSandboxResourceReady({ html: page.text });
  bridge.onsizechange = ({ height = 0 }) => (frame.style.height = `${Math.min(height, 900)}px`);
  bridge.oninitialized = () => {
    void bridge.sendToolInput({ arguments: view.args });
    void bridge.sendToolResult(view.result);
  };

  // Listen first, and load the sandbox after, or its first message would be missed.
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.src = `${sandbox.href}?${new URLSearchParams({ csp: JSON.stringify(csp) })}`;
  return bridge;
}
