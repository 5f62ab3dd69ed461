// A host's `run` and `onStep`, with the consent guard, that draw each message as it passes.
import { consent } from "#lib/patterns/consent";
import { guarded } from "#lib/patterns/guard";
import type { Host } from "#lib/patterns/host-loop";
import { Diagram } from "#lib/wire/diagram";

type DrawnHost = Pick<Host, "run" | "onStep"> & { diagram: Diagram };

export function drawnHost(userAllows: (question: string) => boolean): DrawnHost {
  const diagram = new Diagram("Model", "Host", "User", "Carrier", "Shop");
  const about = (text: string): string =>
    text.includes("<!--") ? "result with an instruction" : text;

  const guard = consent(async (question) => {
    diagram.request("Host", "User", question.split(" ", 2).join(" "));
    const yes = userAllows(question);
    diagram.response("User", "Host", yes ? "yes" : "no");
    return yes;
  });
  const run = guarded([guard], ({ tool }, { allowed }) => {
    const server = tool.server.label === "shop" ? "Shop" : "Carrier";
    if (allowed) diagram.request("Host", server, `tools/call ${tool.definition.name}`);
    return ({ text }) => diagram.response(server, "Host", about(text));
  });
  const onStep: Host["onStep"] = (step, text) => {
    if (step === "call") diagram.request("Model", "Host", text.replace(/ .*/, ""));
    else diagram.response("Host", "Model", about(text));
  };
  return { diagram, run, onStep };
}
