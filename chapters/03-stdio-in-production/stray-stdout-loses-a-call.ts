// A tool logs in three ways. A line on stdout is skipped in silence, and text with no newline takes
// the response with it.
import { connectStdio } from "#lib/connect-stdio";
import { tsCommand } from "#lib/launch";
import { textOf } from "#lib/patterns/results";
import { messageOf } from "#lib/patterns/text";

await using client = await connectStdio(tsCommand(new URL("servers/noisy.ts", import.meta.url)));

let errors = 0;
client.onerror = () => errors++;

async function countShelf(logger: string, timeout?: number): Promise<void> {
  const outcome = await client
    .callTool({ name: "count_shelf", arguments: { logger } }, { timeout })
    .then(textOf, messageOf);
  console.log(`${logger}: ${outcome}`);
}

await countShelf("console.error");
await countShelf("console.log");
// By default the client would wait for 60 s.
await countShelf("process.stdout.write", 300);

console.log(`errors reported to onerror: ${errors}`);
