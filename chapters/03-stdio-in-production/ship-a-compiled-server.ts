// Compiles the sound server into a package with a bin, in a folder outside the repository, and runs
// it there with plain Node.js.
import { spawnSync } from "node:child_process";
import { readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { connectStdio } from "#lib/connect-stdio";
import { textOf } from "#lib/patterns/results";
import { scratchFolder } from "#lib/scratch";
import { startShopApi } from "#lib/shop/api";

await using api = await startShopApi();
await using folder = await scratchFolder();

const manifest = {
  name: "shop-orders-mcp",
  version: "1.0.0",
  type: "module",
  bin: { "shop-orders-mcp": "server.js" },
  engines: { node: ">=20" },
};
await writeFile(join(folder.path, "package.json"), JSON.stringify(manifest, null, 2));
const program = join(folder.path, manifest.bin["shop-orders-mcp"]);

async function compile(packages: "bundle" | "external"): Promise<void> {
  await build({
    entryPoints: [fileURLToPath(new URL("servers/sound.ts", import.meta.url))],
    outfile: program,
    bundle: true,
    packages,
    platform: "node",
    format: "esm",
    target: "node20",
    banner: { js: "#!/usr/bin/env node" },
  });
}

console.log("Our own code alone");
await compile("external");
const { status, stderr } = spawnSync(process.execPath, [program], { env: api.env });
console.log(`  exit code: ${status}`);
console.log(`  error: ${/ERR_\w+/.exec(String(stderr))?.[0]}`);

console.log("With its dependencies bundled");
await compile("bundle");
console.log(`  files: ${(await readdir(folder.path)).sort().join(", ")}`);

await using client = await connectStdio({
  command: process.execPath,
  args: [program],
  cwd: folder.path,
  env: api.env,
});
const call = { name: "get_order_status", arguments: { order_id: "O-2476" } };
console.log(`  revision: ${client.getNegotiatedProtocolVersion()}`);
console.log(`  result: ${textOf(await client.callTool(call))}`);
