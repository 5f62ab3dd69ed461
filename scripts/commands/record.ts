// Records into a folder beside the recording, and swaps the two only when the example has finished.
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { sortedJson, tryParseJson } from "#lib/patterns/json";
import { SAMPLING } from "#lib/model/live";
import { RECEIVED } from "#lib/model/recorder";
import { Manifest, recordingFolder } from "#lib/model/recording";
import { readText } from "#lib/system/read-text";
import { UsageError } from "#lib/system/usage-error";
import { runInTerminal } from "./run.ts";
import { readChapters } from "../workbook/contents.ts";
import { selectExamples } from "../workbook/select.ts";
import { httpUrl } from "./shared/options.ts";

export const command = new Command("record")
  .description("run an example on a live model, and save its recording")
  .argument("<example>")
  .requiredOption("--url <url>", "the endpoint's base URL, which ends in /v1", httpUrl)
  .requiredOption("--model <name>", "the model's name")
  .option("--revision <text>", "for the manifest: its revision or file hash", "not stated")
  .option("--quantization <text>", "for the manifest: such as Q4_K_M", "not stated")
  .option("--runner <text>", "for the manifest: the program that serves it", "not stated")
  .action(record);

type RecordOptions = { url: string } & Pick<
  Manifest,
  "model" | "revision" | "quantization" | "runner"
>;

async function record(name: string, { url, ...about }: RecordOptions): Promise<void> {
  const [example, another] = selectExamples(readChapters(), [name]);
  if (!example || another) throw new UsageError(`Name one example, such as ${example?.name}.`);

  const folder = recordingFolder(example.name);
  const partial = `${folder}.partial`;
  const { model, revision, quantization, runner } = about;
  prepare(partial, {
    format_version: 1,
    model,
    revision,
    quantization,
    runner,
    sampling: SAMPLING,
    recorded_on: new Date().toISOString().slice(0, 10),
  });

  const env = { WORKBOOK_MODEL_URL: url, WORKBOOK_MODEL: model, WORKBOOK_RECORD_TO: partial };
  if (!(await runInTerminal(example, env))) {
    console.error("The recording is unchanged. Run the same command to go on where this stopped.");
    process.exitCode = 1;
    return;
  }
  if (!existsSync(join(partial, "replies.jsonl"))) {
    rmSync(partial, { recursive: true });
    throw new UsageError(`${example.name} asks no model, so there is nothing to record.`);
  }

  mkdirSync(folder, { recursive: true });
  for (const file of ["replies.jsonl", "manifest.json"]) {
    renameSync(join(partial, file), join(folder, file));
  }
  rmSync(partial, { recursive: true });
  console.error(`Recorded. See what changed with: npx mcp-workbook verify ${example.name}`);
}

/** Keeps the replies of an interrupted attempt, if they came from the same model. */
function prepare(partial: string, manifest: Manifest): void {
  const file = join(partial, "manifest.json");
  const earlier = Manifest.safeParse(existsSync(file) && tryParseJson(readText(file))).data;
  const identity = (of?: Manifest): string => sortedJson({ ...of, recorded_on: undefined });

  mkdirSync(partial, { recursive: true });
  if (identity(earlier) !== identity(manifest)) rmSync(join(partial, RECEIVED), { force: true });
  rmSync(join(partial, "replies.jsonl"), { force: true });
  writeFileSync(file, `${JSON.stringify(manifest, null, 2)}\n`);
}
