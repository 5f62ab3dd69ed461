import { spawn } from "node:child_process";
import { once } from "node:events";
import { Command } from "commander";
import { tsCommand } from "#lib/launch";
import { UsageError } from "#lib/system/usage-error";
import { type Example, readChapters } from "../workbook/contents.ts";
import { inWorkbook, ROOT } from "../workbook/paths.ts";
import { selectExamples } from "../workbook/select.ts";
import { httpUrl } from "./shared/options.ts";

export const command = new Command("run")
  .description("run examples")
  .argument("<example-or-chapter...>", "an example's name, or a chapter's name or number")
  .option("--url <url>", "use a live model, at this base URL that ends in /v1", httpUrl)
  .option("--model <name>", "the live model's name")
  .action(run);

async function run(
  filters: string[],
  { url, model }: { url?: string; model?: string },
): Promise<void> {
  if (!url !== !model) throw new UsageError("A live model needs both --url and --model.");
  const examples = selectExamples(readChapters(), filters);

  for (const [index, example] of examples.entries()) {
    if (examples.length > 1) console.error(`${index > 0 ? "\n" : ""}== ${example.path}`);
    if (!(await runInTerminal(example, { WORKBOOK_MODEL_URL: url, WORKBOOK_MODEL: model }))) {
      console.error(`${example.name} failed.`);
      process.exitCode = 1;
    }
  }
}

/** Runs an example on this process's own streams, and says whether it succeeded. */
export async function runInTerminal(example: Example, env: NodeJS.ProcessEnv): Promise<boolean> {
  const { command, args } = tsCommand(inWorkbook(example.path));
  const child = spawn(command, args, {
    cwd: ROOT,
    stdio: "inherit",
    env: { ...process.env, WORKBOOK_RECORD_TO: undefined, ...env },
  });
  const passOn = (): void => {
    child.kill();
    process.exit(143);
  };
  process.once("SIGTERM", passOn);
  await once(child, "close");
  process.off("SIGTERM", passOn);
  return child.exitCode === 0;
}
