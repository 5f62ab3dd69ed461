// While one tool blocks, the server answers nothing else. The same work, awaited, lets a quick call
// through.
import { EventEmitter, once } from "node:events";
import { connectStdio } from "#lib/connect-stdio";
import { tsCommand } from "#lib/launch";
import { textOf } from "#lib/patterns/results";
import { startShopApi } from "#lib/shop/api";
import { messageOf } from "#lib/patterns/text";

// The report takes as long as we like: the API holds its answer until "finish".
const report = new EventEmitter();
await using api = await startShopApi((_request, answer) => {
  report.emit("started");
  return once(report, "finish").then(answer);
});

const server = tsCommand(new URL("servers/reports.ts", import.meta.url));
await using client = await connectStdio({ ...server, env: api.env });

async function askDuring(name: string, timeout?: number): Promise<void> {
  console.log(`During ${name}`);
  const slow = client.callTool({ name });
  await once(report, "started");

  const quick = client.callTool({ name: "opening_hours" }, { timeout });
  console.log(`  opening_hours: ${await quick.then(textOf, messageOf)}`);

  report.emit("finish");
  console.log(`  the report: ${textOf(await slow)}`);
}

// By default the client would wait for 60 s.
await askDuring("blocking_report", 300);
await askDuring("awaited_report");
