import { type Launch, tsCommand } from "../launch.ts";

const RELAY = new URL("relay-program.ts", import.meta.url);

/** The command that starts `server` behind the relay, as `mcp-workbook relay` does. */
export function throughRelay(logFile: string, server: Launch): Launch {
  return { ...server, ...tsCommand(RELAY, logFile, server.command, ...server.args) };
}
