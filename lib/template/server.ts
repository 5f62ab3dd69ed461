// Builds a server object: one for a stdio connection, and over HTTP one for each request.
import { McpServer } from "@modelcontextprotocol/server";
import { confirmationState } from "../patterns/confirm.ts";
import { limitRate } from "../patterns/rate-limit.ts";
import { ABOUT } from "./about.ts";
import { RESOURCES, TOOLS } from "./catalog.ts";
import { INSTRUCTIONS } from "./instructions.ts";
import type { Services, Tooling } from "./services.ts";

export function buildServer(services: Services, caller = "anonymous"): McpServer {
  const state = confirmationState(services.stateKey, caller);
  const server = new McpServer(ABOUT, { instructions: INSTRUCTIONS, requestState: state });
  limitRate(server, () => services.rateLimiter(caller));

  const tooling: Tooling = { ...services, state };
  for (const { register } of TOOLS) register(server, tooling);
  for (const register of RESOURCES) register(server, tooling);
  return server;
}
