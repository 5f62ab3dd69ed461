// Examines a Streamable HTTP server. It sends requests to the given URL, and to no other.
import { HttpChannel, type HttpTarget } from "./http-channel.ts";
import { type Diagnosis, distinct, failure, type Finding, ok, warning } from "./report.ts";
import {
  CURRENT,
  DISCOVER,
  INITIALIZE,
  judgeRevisions,
  judgeSilence,
  type Opening,
  type Visit,
  visit,
} from "./revisions.ts";
import { hide, hideInFindings, secretsInUrl, secretValues } from "./secrets.ts";

// The .invalid domain is reserved, so no server has a reason to allow it.
const FOREIGN_ORIGIN = "https://doctor.invalid";

export interface HttpOptions {
  /** How long to wait for each answer. */
  seconds: number;
  /** Values to hide, besides those in the target's own headers and URL. */
  secrets?: string[];
}

export async function examineHttp(target: HttpTarget, options: HttpOptions): Promise<Diagnosis> {
  const { revisions, findings } = await examine(target, options.seconds);
  const secrets = secretsOf(target, options.secrets);
  return { revisions, findings: hideInFindings(distinct(findings), secrets) };
}

/** The URL, fit to print. */
export function describeUrl(target: HttpTarget, known?: string[]): string {
  return hide(target.url, secretsOf(target, known));
}

function secretsOf({ url, headers = {} }: HttpTarget, known: string[] = []): string[] {
  return [...known, ...secretValues(headers), ...secretsInUrl(url)];
}

function channelFor(target: HttpTarget, seconds: number, opening: Opening): HttpChannel {
  return new HttpChannel(target, seconds, opening === DISCOVER ? CURRENT : undefined);
}

async function examine(target: HttpTarget, seconds: number): Promise<Diagnosis> {
  let challenge: Response | undefined;
  async function run(opening: Opening): Promise<Visit> {
    const channel = channelFor(target, seconds, opening);
    const outcome = await visit(channel, opening);
    const { last } = channel;
    const lacksScope = last?.status === 403 && last.headers.has("WWW-Authenticate");
    await channel.close();
    if (last?.status !== 401 && !lacksScope) return outcome;
    challenge = last;
    // A list that was refused for want of a token is not a broken list.
    return { ...outcome, findings: [] };
  }

  const current = await run(DISCOVER);
  const older = await run(INITIALIZE);
  const revisions = [current, older].flatMap(({ revision }) => revision ?? []);
  const started = ok("start", "It answers in time.");
  if (challenge) return { revisions, findings: [started, judgeChallenge(challenge, target)] };

  const silence = judgeSilence(current, older);
  if (silence) return { revisions, findings: [silence] };

  const findings = [
    started,
    judgeRevisions(current, older),
    ...current.findings,
    ...older.findings,
  ];
  if (revisions.length > 0) {
    findings.push(await checkOrigin(target, seconds, current.revision ? DISCOVER : INITIALIZE));
  }
  return { revisions, findings };
}

function judgeChallenge(response: Response, { headers = {} }: HttpTarget): Finding {
  const challenge = response.headers.get("WWW-Authenticate");
  const evidence = [
    `HTTP ${response.status}`,
    ...(challenge ? partsOf(challenge) : ["no WWW-Authenticate header"]),
  ];
  if (new Headers(headers).has("Authorization")) {
    const fix = "Put a valid token in the entry's Authorization header.";
    return failure("authorization", "It refuses the credentials that it was sent.", evidence, fix);
  }
  const fix = /\bresource_metadata\s*=/i.test(challenge ?? "")
    ? "To check the rest, pass a token with --header, or in the entry's headers."
    : "Name resource_metadata in a Bearer challenge, or serve it at its well-known address.";
  return warning("authorization", "It needs authorization, so no more was checked.", evidence, fix);
}

/** A challenge's schemes and parameters, one to a line. */
function partsOf(challenge: string): string[] {
  return [...challenge.matchAll(/([\w-]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g)]
    .slice(0, 12)
    .map(([, name, quoted, bare]) => {
      const value = quoted?.replace(/\\(.)/g, "$1") ?? bare;
      return value === undefined ? `scheme: ${name}` : `${name}: ${value}`;
    });
}

/** Repeats a request that worked, as a web page on another site would send it. */
async function checkOrigin(
  target: HttpTarget,
  seconds: number,
  opening: Opening,
): Promise<Finding> {
  const headers = { ...target.headers, Origin: FOREIGN_ORIGIN };
  const channel = channelFor({ ...target, headers }, seconds, opening);
  await channel.request(opening.method, opening.params);
  const status = channel.last?.status;
  await channel.close();

  if (status === 403) return ok("origin", "It refuses a foreign Origin.");
  const evidence = [`Origin: ${FOREIGN_ORIGIN} got ${status ? `HTTP ${status}` : "no response"}`];
  const fix = "Answer 403 to an Origin that you do not know, or any web page can reach the server.";
  return warning("origin", "It does not answer 403 to a foreign Origin.", evidence, fix);
}
