import { Client } from "@modelcontextprotocol/client";
import type { HostTool } from "../../patterns/toolbox.ts";

/** A tool of a server that is not connected, for tests of what a host decides before it calls. */
export function listedTool(name: string, trusted = false): HostTool {
  const definition = { name, description: "A tool.", inputSchema: { type: "object" as const } };
  const client = new Client({ name: "test-host", version: "0.1.0" });
  return {
    ...definition,
    name: `other__${name}`,
    definition,
    server: { label: "other", client, trusted },
  };
}
