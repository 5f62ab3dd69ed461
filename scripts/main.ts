// The command line. A command is commands/NAME.ts or commands/NAME/command.ts, which exports it.
import { readdirSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { isObject } from "#lib/patterns/json";
import { printableLines } from "#lib/patterns/text";
import { UsageError } from "#lib/system/usage-error";

const FOLDER = new URL("commands/", import.meta.url);

const files = new Map<string, string>();
for (const path of readdirSync(FOLDER, { recursive: true, encoding: "utf8" }).sort()) {
  const name = /^([a-z]+)(?:[\\/]command)?\.ts$/.exec(path)?.[1];
  if (name) files.set(name, path);
}

const program = new Command("mcp-workbook")
  .description("Learn the Model Context Protocol from runnable chapters.")
  .enablePositionalOptions()
  .exitOverride();

// Only the command that was typed is loaded, so that it starts quickly. Help needs them all.
const typed = files.get(process.argv[2] ?? "");
for (const file of typed ? [typed] : files.values()) {
  const module: unknown = await import(new URL(file, FOLDER).href);
  const command = isObject(module) && module.command;
  if (!(command instanceof Command)) throw new Error(`${file} exports no command.`);
  program.addCommand(command.copyInheritedSettings(program));
}

// A reader such as `head` may close the pipe early. That is no fault.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof UsageError) console.error(printableLines(error.message));
  else if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
}
