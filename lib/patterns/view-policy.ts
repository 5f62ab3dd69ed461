// Turns the origins that an MCP App's resource declares into a content security policy.
import { z } from "zod";

// The server wrote these. A bare "*", a space or a ";" would let it write the policy itself.
// A wildcard for subdomains passes, and so does a private address. Review what is declared.
const Origins = z
  .array(
    z.string().regex(/^(https?|wss?):\/\/(\*\.[a-z\d-]+\.)?[a-z\d-]+(\.[a-z\d-]+)*(:\d+)?\/?$/i),
  )
  .max(100)
  .default([]);

const Declared = z.object({
  connectDomains: Origins,
  resourceDomains: Origins,
  frameDomains: Origins,
  baseUriDomains: Origins,
});

/** The header's value for a resource's `_meta.ui.csp`. It throws for anything but plain origins. */
export function viewPolicy(csp: unknown = {}): string {
  const declared = Declared.safeParse(csp).data;
  if (!declared) throw new Error("A view may declare only origins, such as https://example.com.");

  const { connectDomains, resourceDomains, frameDomains, baseUriDomains } = declared;
  const directives = {
    "default-src": [],
    "script-src": ["'unsafe-inline'", ...resourceDomains],
    "style-src": ["'unsafe-inline'", ...resourceDomains],
    "img-src": ["data:", ...resourceDomains],
    "media-src": ["data:", ...resourceDomains],
    "font-src": resourceDomains,
    "connect-src": connectDomains,
    "frame-src": frameDomains,
    // These two do not fall back to default-src.
    "base-uri": baseUriDomains,
    "form-action": [],
  };
  return Object.entries(directives)
    .map(([name, sources]) => `${name} ${sources.join(" ") || "'none'"}`)
    .join("; ");
}
