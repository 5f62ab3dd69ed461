import { TargetError } from "#lib/wire/target-error";

/** A server that fails is no wrong usage, so the exit code is 1. Use it as `.catch(serverFailed)`. */
export function serverFailed(error: unknown): void {
  if (!(error instanceof TargetError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
