// Replicas as real processes, and a round-robin proxy to put in front of them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { tsCommand } from "#lib/launch";
import type { App } from "#lib/loopback";
import type { Diagram } from "#lib/wire/diagram";
import { forward } from "./forward.ts";

export interface Replica extends AsyncDisposable {
  name: string;
  url: string;
  /** Ends the process at once, as a crash would. */
  kill(): Promise<void>;
}

export async function startReplica(name: string, env: Record<string, string>): Promise<Replica> {
  const { command, args } = tsCommand(new URL("replica.ts", import.meta.url));
  const child = spawn(command, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const kill = async (): Promise<void> => {
    child.kill("SIGKILL");
    await exited;
  };
  for await (const url of createInterface(child.stdout)) {
    return { name, url, kill, [Symbol.asyncDispose]: kill };
  }
  throw new Error(`Replica ${name} ended before it was listening.`);
}

/** Sends each request to the next replica in turn, and leaves out any that has failed. */
export function roundRobin(replicas: Replica[], diagram: Diagram): App {
  let queue = [...replicas];
  return {
    async fetch(request) {
      const replica = queue.shift();
      if (!replica) return new Response("No replica is left", { status: 503 });
      queue.push(replica);

      try {
        return await diagram.exchange("Proxy", replica.name, request, () =>
          forward(request, replica.url),
        );
      } catch {
        // A client that hung up is no fault of the replica's.
        if (!request.signal.aborted) queue = queue.filter((other) => other !== replica);
        // No retry here: the replica may have acted, and only the caller knows if that is safe.
        return new Response("Bad Gateway", { status: 502 });
      }
    },
  };
}
