import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { resolve } from "node:path";

export interface ScratchFolder extends AsyncDisposable {
  path: string;
}

/** Makes a temporary folder, which `await using` removes with all that it holds. */
export async function scratchFolder(): Promise<ScratchFolder> {
  const path = await mkdtemp(resolve(tmpdir(), "mcp-workbook-"));
  return {
    path,
    [Symbol.asyncDispose]: () => rm(path, { recursive: true, force: true, maxRetries: 3 }),
  };
}
