import { z } from "zod";

const Metadata = z.object({ issuer: z.string(), jwks_uri: z.url() });

/** Asks an OpenID provider where its public keys are. Call it at start-up, to fail early. */
export async function findKeys(issuer: string): Promise<URL> {
  const url = secure(`${issuer.replace(/\/$/, "")}/.well-known/openid-configuration`);
  const response = await fetch(url, { redirect: "error", signal: AbortSignal.timeout(30_000) });
  if (!response.ok) throw new Error(`${url.href} answered ${response.status}.`);
  const metadata = Metadata.parse(await response.json());

  // An issuer is a name, compared letter for letter. Every token would fail on this difference.
  if (metadata.issuer !== issuer) {
    const [ours, theirs] = [issuer, metadata.issuer].map((name) => JSON.stringify(name));
    throw new Error(`The issuer is set to ${ours}, but calls itself ${theirs}.`);
  }
  return secure(metadata.jwks_uri);
}

/** Whoever can change the keys on their way here can sign any token. */
function secure(address: string): URL {
  const url = new URL(address);
  const loopback = url.protocol === "http:" && ["127.0.0.1", "localhost"].includes(url.hostname);
  if (url.protocol !== "https:" && !loopback) throw new Error(`${url.href} must use HTTPS.`);
  return url;
}
