/** Parses an address that must be HTTPS. Plain HTTP will do only on this machine. */
export function secureUrl(address: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const loopback = url?.protocol === "http:" && ["127.0.0.1", "localhost"].includes(url.hostname);
  if (url?.protocol !== "https:" && !loopback) throw new Error(`${address} must use HTTPS.`);
  return url;
}
