// The host's side of OAuth: what the SDK's client asks it to remember. All of it is in memory.
import { randomUUID } from "node:crypto";
import type {
  OAuthClientMetadata,
  OAuthClientProvider,
  OAuthDiscoveryState,
  StoredOAuthClientInformation,
  StoredOAuthTokens,
} from "@modelcontextprotocol/client";
import { HOST } from "./demo/accounts.ts";

export interface HostAuthOptions {
  /** A client id that was registered by hand, and the issuer that it belongs to. */
  client?: StoredOAuthClientInformation;
  /** Where the host's client ID metadata document is. */
  clientMetadataUrl?: string;
}

/** One user's credentials for one MCP server. */
export class HostAuth implements OAuthClientProvider {
  readonly redirectUrl = HOST.redirectUri;
  readonly clientMetadataUrl?: string;
  readonly clientMetadata: OAuthClientMetadata = {
    client_name: "Shop host",
    application_type: "native",
    redirect_uris: [this.redirectUrl],
    grant_types: ["authorization_code", "refresh_token"],
    // A program on the user's machine cannot keep a secret.
    token_endpoint_auth_method: "none",
  };

  #client?: StoredOAuthClientInformation;
  #tokens?: StoredOAuthTokens;
  #discovery?: OAuthDiscoveryState;
  #verifier = "";
  #pending?: URL;

  constructor({ client, clientMetadataUrl }: HostAuthOptions = {}) {
    this.#client = client;
    this.clientMetadataUrl = clientMetadataUrl;
  }

  /** Sends the user to log in, and returns the answer that `finishAuth` takes. */
  async askUser(browser: (url: URL) => Promise<URLSearchParams>): Promise<URLSearchParams> {
    const url = this.#pending;
    if (!url) throw new Error("No sign-in is waiting for the user.");
    this.#pending = undefined;

    const answer = await browser(url);
    // The SDK checks the answer's iss, but not its state.
    if (answer.get("state") !== url.searchParams.get("state")) {
      throw new Error("That answer belongs to another sign-in.");
    }
    return answer;
  }

  redirectToAuthorization(url: URL): void {
    // The specification requires this refusal. The SDK carries on when the list is absent.
    const methods = this.#discovery?.authorizationServerMetadata?.code_challenge_methods_supported;
    if (!methods?.includes("S256")) throw new Error("The authorization server lacks PKCE.");
    this.#pending = url;
  }

  state = (): string => randomUUID();
  codeVerifier = (): string => this.#verifier;
  tokens = (): StoredOAuthTokens | undefined => this.#tokens;
  clientInformation = (): StoredOAuthClientInformation | undefined => this.#client;
  discoveryState = (): OAuthDiscoveryState | undefined => this.#discovery;

  saveCodeVerifier(verifier: string): void {
    this.#verifier = verifier;
  }

  saveTokens(tokens: StoredOAuthTokens): void {
    this.#tokens = tokens;
  }

  saveClientInformation(client: StoredOAuthClientInformation): void {
    this.#client = client;
  }

  saveDiscoveryState(discovery: OAuthDiscoveryState): void {
    this.#discovery = discovery;
  }

  /** Without this, a refused refresh token is tried for ever, and the user is never asked. */
  invalidateCredentials(what: "all" | "client" | "tokens" | "verifier" | "discovery"): void {
    if (what === "all" || what === "client") this.#client = undefined;
    if (what === "all" || what === "tokens") this.#tokens = undefined;
    if (what === "all" || what === "verifier") this.#verifier = "";
    if (what === "all" || what === "discovery") this.#discovery = undefined;
  }
}
