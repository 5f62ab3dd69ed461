// The `new` command: the reader's own project, with no tie to the workbook.
import { Command } from "commander";
import { printable } from "#lib/patterns/text";
import { completeProject, templateFiles } from "./project.ts";
import { projectName, writeProject } from "./write-project.ts";

export const command = new Command("new")
  .description("write a project for a server of your own")
  .argument("<dir>", "a new or empty folder")
  .action(create);

function create(folder: string): void {
  const name = projectName(folder);
  writeProject(folder, completeProject(name, templateFiles(name)));

  const next = [`cd ${forShell(folder)}`, "npm install", "npm test", "npm start -- --http 3000"];
  console.log(`Wrote the project ${name}. Next:\n`);
  for (const line of next) console.log(`  ${printable(line)}`);
  console.log("\nIts README.md says how to add a tool, attach a host and deploy.");
}

/** A path as one word, so that the line can be pasted. */
function forShell(path: string): string {
  const word = path.startsWith("-") ? `./${path}` : path;
  if (/^[\w./-]+$/.test(word)) return word;
  return process.platform === "win32" ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}
