// Builds a server object: one for a stdio connection, and over HTTP one for each request.
import { McpServer } from "@modelcontextprotocol/server";
import { confirmationState } from "../patterns/confirm.ts";
import { limitRate } from "../patterns/rate-limit.ts";
import { ABOUT } from "./about.ts";
import { RESOURCES, TOOLS } from "./catalog.ts";
import { INSTRUCTIONS } from "./instructions.ts";
import type { Services, Tooling } from "./services.ts";

/** `caller` is the subject of a verified token. With no token check, all callers count as one. */
export function buildServer(services: Services, caller?: string): McpServer {
  const state = confirmationState(services.stateKey, caller ?? "anyone");
  const server = new McpServer(ABOUT, { instructions: INSTRUCTIONS, requestState: state });
  limitRate(server, () => services.rateLimiter(caller ?? "anyone"));

  // With its name on each request, no caller can take all of the slots at the API.
  const tooling: Tooling = { ...services, state, api: (sent) => services.api({ ...sent, caller }) };
  for (const { register } of TOOLS) register(server, tooling);
  for (const register of RESOURCES) register(server, tooling);
  return server;
}
