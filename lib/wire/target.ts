// A target is any server: a command that starts it, or the URL at which it runs.
import { secretsInCommand, secretsInUrl, secretValues } from "../patterns/known-secrets.ts";

export interface StdioTarget {
  command: string;
  args: string[];
  env: Record<string, string>;
}

export interface HttpTarget {
  url: string;
  headers: Record<string, string>;
}

export type Target = StdioTarget | HttpTarget;

/** What the user gave this server, which no message of ours may show. */
export function secretsOf(target: Target): string[] {
  return "url" in target
    ? [...secretValues(target.headers), ...secretsInUrl(target.url)]
    : [...secretValues(target.env), ...secretsInCommand([target.command, ...target.args])];
}
