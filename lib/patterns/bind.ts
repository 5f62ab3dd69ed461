import { once } from "node:events";
import type { Server } from "node:http";

/** Binds a server, and returns its base address. Port 0 picks a free one. */
export async function bind(server: Server, port: number, host: string): Promise<string> {
  await once(server.listen(port, host), "listening");
  const address = server.address();
  if (address === null || typeof address === "string") throw new Error("Expected a TCP address.");
  return `http://${host.includes(":") ? `[${host}]` : host}:${address.port}`;
}
