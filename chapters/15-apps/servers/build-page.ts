// Makes one HTML file of a page, its styles and its script, so that it has nothing to fetch.
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";

const FOLDER = new URL("../browser/", import.meta.url);

/** In your own server, do this when you build it, and read the finished file. */
export async function buildPage(name: "view" | "host"): Promise<string> {
  const { build } = await import("esbuild");
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL(`${name}.ts`, FOLDER))],
    bundle: true,
    format: "esm",
    minify: true,
    write: false,
  });
  const page = await readFile(new URL(`${name}.html`, FOLDER), "utf8");
  const styles = await readFile(new URL("style.css", FOLDER), "utf8");

  // A function, because `replace` gives a meaning to the "$" in a string.
  return page.replace(
    "<style>",
    () => `<script type="module">${outputFiles[0]?.text}</script><style>${styles}`,
  );
}
