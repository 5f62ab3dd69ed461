// Stands in for the frame, so that an example can run a view's messages with no browser.
import { InMemoryTransport } from "@modelcontextprotocol/client";
import { App } from "@modelcontextprotocol/ext-apps";
import type { AppBridge } from "@modelcontextprotocol/ext-apps/app-bridge";

export const HOST = { name: "support-desk", version: "0.1.0" };

export async function connectView(bridge: AppBridge): Promise<App> {
  const [hostSide, viewSide] = InMemoryTransport.createLinkedPair();
  const view = new App({ name: "order-card", version: "0.1.0" }, {}, { autoResize: false });
  await bridge.connect(hostSide);
  await view.connect(viewSide);
  return view;
}
