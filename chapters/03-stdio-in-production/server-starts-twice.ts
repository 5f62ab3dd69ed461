// The SDK's stdio transport starts a server twice for one connection. A subclass starts it once.
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

// It adds nothing. The SDK sees that it is a subclass, and then uses one process.
class OneProcessTransport extends StdioClientTransport {}

function runServer(logFile: string): void {
  // This stands for whatever a server does as it starts: a login, a migration, a download.
  appendFileSync(logFile, "started\n");

  serveStdio(() => {
    const server = new McpServer({ name: "shop", version: "0.1.0" });
    server.registerTool("get_opening_hours", { description: "Gives the shop's hours." }, () => ({
      content: [{ type: "text", text: "09:00 to 17:30" }],
    }));
    return server;
  });
}

async function connectWith(Transport: typeof StdioClientTransport): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "starts-"));
  const logFile = join(folder, "log");
  const client = new Client(
    { name: "my-host", version: "0.1.0" },
    { versionNegotiation: { mode: "auto" } },
  );
  try {
    // The server is this same file, started in the same way, with a variable of its own.
    const args = [...process.execArgv, import.meta.filename];
    const env = { SERVER_LOG: logFile };
    await client.connect(new Transport({ command: process.execPath, args, env }));
    const result = await client.callTool({ name: "get_opening_hours" });

    console.log(Transport.name);
    console.log(`  revision: ${client.getNegotiatedProtocolVersion()}`);
    console.log(`  result: ${JSON.stringify(result.content)}`);
    console.log(`  starts: ${readFileSync(logFile, "utf8").trim().split("\n").length}`);
  } finally {
    await client.close();
    rmSync(folder, { recursive: true });
  }
}

if (process.env.SERVER_LOG) {
  runServer(process.env.SERVER_LOG);
} else {
  await connectWith(StdioClientTransport);
  await connectWith(OneProcessTransport);
}
