// For `node --import`: does what `--import tsx` does, after loading the program's packages.
import { pathToFileURL } from "node:url";
import { preloadPackagesOf } from "./preload.js";

// The program, and any TypeScript files that follow it directly, which it is taken to import.
const files = [];
for (const argument of process.argv.slice(1)) {
  if (!argument.endsWith(".ts")) break;
  files.push(pathToFileURL(argument).href);
}
await preloadPackagesOf(files);
await import("tsx/esm");
