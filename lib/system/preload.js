// Once tsx is registered, every module of every package goes through its hooks, which on Node.js 20
// are on another thread. Loading the packages first saves a third of a short program's time.
// This is plain JavaScript, as it runs before TypeScript can.
import { readFileSync } from "node:fs";
import module from "node:module";

const STATIC_IMPORT = /^import (?!type )[^;"]*?"([^"]+)";|^export \{[^;"]*?\} from "([^"]+)";/gm;

/** Imports the packages that these files import, by themselves or through the project's files. */
export async function preloadPackagesOf(urls) {
  // Node.js 22 and later can keep compiled code between runs.
  module.enableCompileCache?.();
  try {
    for (const name of packagesOf(urls)) await import(name);
  } catch {
    // The real import will fail in the same way, and say where.
  }
}

function packagesOf(urls) {
  const files = new Set(urls);
  const packages = new Set();
  for (const file of files) {
    for (const match of readFileSync(new URL(file), "utf8").matchAll(STATIC_IMPORT)) {
      const name = match[1] ?? match[2];
      if (name.startsWith(".")) files.add(new URL(name, file).href);
      else if (name.startsWith("#")) files.add(import.meta.resolve(name));
      else packages.add(name);
    }
  }
  return packages;
}
