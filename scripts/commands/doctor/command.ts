import { Command } from "commander";
import { type Plan, planEntries } from "#lib/doctor/config-entry";
import { readConfig } from "#lib/doctor/config-file";
import { describeUrl, examineHttp } from "#lib/doctor/http";
import { count, type Finding, printFindings, type ServerReport } from "#lib/doctor/report";
import { describeCommand, examineStdio } from "#lib/doctor/stdio";
import { printableJson } from "#lib/patterns/json";
import { printable } from "#lib/patterns/text";
import { UsageError } from "#lib/system/usage-error";
import { httpUrl, repeated, seconds } from "../shared/options.ts";

export const command = new Command("doctor")
  .description("check a server before it ships")
  .usage("[options] -- <command> [args...] | --config <file> | --url <url>")
  .argument("[command...]", "a stdio server's command")
  .option("--config <file>", "check each server in a host's configuration file")
  .option("--url <url>", "check a Streamable HTTP server", httpUrl)
  .option("--env <K=V>", "pass a variable to the server; can be repeated", repeated)
  .option("--timeout <seconds>", "how long to wait for an answer", seconds, 10)
  .option("--json", "print a JSON report")
  .passThroughOptions()
  .action(doctor);

export interface DoctorOptions {
  config?: string;
  url?: string;
  env?: string[];
  timeout: number;
  json?: boolean;
}

async function doctor(command: string[], options: DoctorOptions): Promise<void> {
  const { plans, findings } = choose(command, options);
  const show = (heading: string, section: Finding[]): void => {
    if (!options.json) console.log(`${printable(heading)}\n${printFindings(section)}\n`);
  };
  if (findings.length > 0) show(options.config ?? "", findings);

  // One at a time: servers that start together slow each other down, and may share a lock.
  const servers: ServerReport[] = [];
  for (const plan of plans) {
    const server = await examine(plan, options.timeout);
    show(server.name ?? server.target ?? "", server.findings);
    servers.push(server);
  }

  const all = [...findings, ...servers.flatMap((server) => server.findings)];
  const failures = all.filter(({ level }) => level === "failure").length;
  const warnings = all.filter(({ level }) => level === "warning").length;
  const report = { format_version: 1, ok: failures === 0, findings, servers };
  console.log(
    options.json
      ? printableJson(report, 2)
      : `${count(failures, "failure")}, ${count(warnings, "warning")}`,
  );
  if (failures > 0) process.exitCode = 1;
}

function choose(
  [command, ...args]: string[],
  { config, url, env: pairs = [] }: DoctorOptions,
): { plans: Plan[]; findings: Finding[] } {
  const env = Object.fromEntries(pairs.map(splitPair));
  const only = (target: Plan["target"]): ReturnType<typeof choose> => ({
    plans: [{ name: null, target, findings: [], secrets: [] }],
    findings: [],
  });

  if ([command, config, url].filter((given) => given !== undefined).length === 1) {
    if (command) return only({ command, args, env });
    if (url && pairs.length > 0) throw new UsageError("--env cannot reach a server at a URL.");
    if (url) return only({ url });
    if (config) {
      const { entries, findings } = readConfig(config);
      return { plans: planEntries(entries, env), findings };
    }
  }
  throw new UsageError("Give one of: -- <command> [args...], --config <file> or --url <url>.");
}

function splitPair(pair: string): [string, string] {
  const at = pair.indexOf("=");
  // The pair is not quoted, because it may be a secret on its own.
  if (at < 1) throw new UsageError("Give each --env as NAME=value.");
  return [pair.slice(0, at), pair.slice(at + 1)];
}

async function examine(plan: Plan, seconds: number): Promise<ServerReport> {
  const { name, target, secrets } = plan;
  if (!target) return { name, target: null, revisions: [], findings: plan.findings };

  const overHttp = "url" in target;
  const shown = overHttp ? describeUrl(target, secrets) : describeCommand(target, secrets);
  const variables = overHttp ? "" : Object.keys(target.env ?? {}).join(", ");
  const action = overHttp ? "Connecting to" : "Launching";
  console.error(printable(`${action} ${shown}${variables && ` (with ${variables})`}`));

  const { revisions, findings } = overHttp
    ? await examineHttp(target, { seconds, secrets })
    : await examineStdio(target, { seconds, secrets });
  return { name, target: shown, revisions, findings: [...plan.findings, ...findings] };
}
