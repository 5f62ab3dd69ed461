// All the guards together, with a record of each decision and outcome. When the record cannot be
// written, the call is not made. The replies and the user are scripted.
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { auditTrail } from "#lib/patterns/audit";
import { consent } from "#lib/patterns/consent";
import { guarded } from "#lib/patterns/guard";
import type { Host } from "#lib/patterns/host-loop";
import { sendOnly } from "#lib/patterns/outbound";
import { callOf, show } from "#lib/host/transcript";
import { scriptedUser } from "#lib/host/user";
import { scratchFolder } from "#lib/scratch";
import { openDesk, playCalls } from "./servers/desk.ts";

await using folder = await scratchFolder();
await using desk = await openDesk();

function runFor(ticket: string, file: string): Host["run"] {
  const TrackingOnly = z.strictObject({ tracking_number: z.string().regex(/^PX\d{8}$/) });
  return guarded(
    // The user comes last, and so is never asked about a call that a rule would refuse.
    [sendOnly({ carrier__track_parcel: TrackingOnly }), consent(scriptedUser(() => true))],
    auditTrail({
      context: { ticket, user: "maya" },
      write: (line) => appendFileSync(file, line, { mode: 0o600 }),
      secrets: [desk.api.key],
      // A stopped clock keeps this output the same. Leave it out in your own host.
      now: () => new Date("2026-06-30T09:00:00Z"),
    }),
  );
}

const file = join(folder.path, "audit.jsonl");
const pay = callOf("shop__issue_refund", { order_id: "O-1873", amount: "7.95", reason: "One pot" });

console.log("One ticket");
await playCalls(desk, runFor("T-0101", file), [
  callOf("shop__get_order_status", { order_id: "O-7144" }),
  callOf("carrier__track_parcel", { tracking_number: "PX61607349", password: "fernhill-2026" }),
  pay,
]);
console.log(`\nThe record\n${readFileSync(file, "utf8")}`);

console.log("The record's folder is gone");
show("the API had paid", desk.paid());
await playCalls(desk, runFor("T-0102", join(folder.path, "gone", "audit.jsonl")), [pay]).catch(
  (error: unknown) => show("the ticket stops", z.object({ code: z.string() }).parse(error).code),
);
show("the API has paid", desk.paid());
