#!/usr/bin/env node
import { existsSync } from "node:fs";
import { preloadPackagesOf } from "../lib/system/preload.js";

const name = /^[a-z]+$/.exec(process.argv[2] ?? "")?.[0];
const files = ["main.ts", `commands/${name}.ts`, `commands/${name}/command.ts`];
await preloadPackagesOf(files.map((file) => new URL(file, import.meta.url)).filter(existsSync));

// A tsconfig.json in the working folder belongs to another project, so it is not read.
const { register } = await import("tsx/esm/api");
register({ tsconfig: false });
await import("./main.ts");
