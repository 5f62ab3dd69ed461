// Holds docs/attaching-a-host.md to its word: each block on the page passes `doctor --config`.
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { scratchFolder } from "#lib/scratch";
import { createHttpApp } from "#lib/server/http";
import { listen } from "#lib/patterns/listen";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";
import { readText } from "#lib/system/read-text";
import { inWorkbook } from "../workbook/paths.ts";

const BIN = inWorkbook("scripts", "bin.js");
const blocks = readText(inWorkbook("docs", "attaching-a-host.md"))
  .split(/^## /m)
  .flatMap((section) =>
    [...section.matchAll(/^```json\n(.*?)^```/gms)].map(([, json]) => [
      section.split("\n")[0],
      json,
    ]),
  );

test("the page has a block for each host", () => {
  const headings = blocks.map(([heading]) => heading);
  expect(headings).toEqual(["Claude Desktop", "Claude Code", "VS Code", "Cursor", "Over HTTP"]);
});

test.each(blocks)(
  "the block under %s passes doctor from another folder",
  async (_heading, json) => {
    await using api = await startShopApi();
    await using server = await listen(createHttpApp(createServices(api.env)));
    await using folder = await scratchFolder();
    const filledIn = json
      .replace('"/path/to/mcp-workbook/scripts/bin.js"', () => JSON.stringify(BIN))
      .replace(/http:\/\/127\.0\.0\.1:\d+/, new URL(server.url).origin);
    writeFileSync(join(folder.path, "mcp.json"), filledIn);

    const args = [BIN, "doctor", "--config", "mcp.json", "--json", "--timeout", "60"];
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: folder.path });
    const report = JSON.parse(stdout);
    expect(report.servers).toMatchObject([
      { name: "fernhill-shop", revisions: ["2026-07-28", "2025-11-25"] },
    ]);
    const findings = [...report.findings, ...report.servers[0].findings];
    expect(findings.filter(({ level }) => level !== "ok")).toEqual([]);
  },
);
