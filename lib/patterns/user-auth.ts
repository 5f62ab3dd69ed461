// The host's side of OAuth: what the SDK's client asks it to remember, and the checks it leaves.
import { randomUUID } from "node:crypto";
import {
  type OAuthClientMetadata,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
  type StreamableHTTPClientTransport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { secureUrl } from "./secure-url.ts";

export interface UserAuthOptions {
  /** What the consent page calls the host. */
  clientName: string;
  /** Where the host waits for the browser to come back. */
  redirectUrl: string;
  /** A client id that was registered by hand, and the issuer that it belongs to. */
  client?: StoredOAuthClientInformation;
  /** Where the host's client ID metadata document is. */
  clientMetadataUrl?: string;
}

/** Opens a URL for the user, and returns the query with which they come back. */
export type Browser = (url: URL) => Promise<URLSearchParams>;

/** One user's credentials for one MCP server. They are in memory, and end with the process. */
export class UserAuth implements OAuthClientProvider {
  readonly redirectUrl: string;
  readonly clientMetadataUrl?: string;
  readonly clientMetadata: OAuthClientMetadata;

  #client?: StoredOAuthClientInformation;
  #tokens?: StoredOAuthTokens;
  #discovery?: OAuthDiscoveryState;
  #verifier = "";
  #pending?: { url: URL; discovery?: OAuthDiscoveryState };

  constructor({ clientName, redirectUrl, client, clientMetadataUrl }: UserAuthOptions) {
    this.redirectUrl = redirectUrl;
    this.clientMetadataUrl = clientMetadataUrl;
    this.#client = client;
    this.clientMetadata = {
      client_name: clientName,
      application_type: "native",
      redirect_uris: [redirectUrl],
      grant_types: ["authorization_code", "refresh_token"],
      // A program on the user's machine cannot keep a secret.
      token_endpoint_auth_method: "none",
    };
  }

  /** Sends the user to log in, and returns the answer that `finishAuth` takes. */
  async askUser(browser: Browser): Promise<URLSearchParams> {
    if (!this.#pending) throw new Error("No sign-in is waiting for the user.");
    const { url, discovery } = this.#pending;
    this.#pending = undefined;

    const answer = await browser(url);
    // The SDK checks the answer's iss, but not its state.
    if (answer.get("state") !== url.searchParams.get("state")) {
      throw new Error("That answer belongs to another sign-in.");
    }
    // The code must go back to the server that made it, whatever was discovered meanwhile.
    this.#discovery = discovery;
    return answer;
  }

  redirectToAuthorization(url: URL): void {
    // The specification requires this refusal. The SDK carries on when the list is absent.
    const methods = this.#discovery?.authorizationServerMetadata?.code_challenge_methods_supported;
    if (!methods?.includes("S256")) throw new Error("The authorization server lacks PKCE.");
    // A server chose this address, and a file: or a custom scheme can start a program.
    this.#pending = { url: secureUrl(url.href), discovery: this.#discovery };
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
    // Otherwise the SDK would never notice that the MCP server has moved to another provider.
    this.#discovery = undefined;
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

/** Makes a call, and signs in once if it needs that. A second refusal is final. */
export async function withSignIn<Result>(
  call: () => Promise<Result>,
  transport: StreamableHTTPClientTransport,
  askUser: () => Promise<URLSearchParams>,
): Promise<Result> {
  try {
    return await call();
  } catch (error) {
    if (!(error instanceof UnauthorizedError)) throw error;
    await transport.finishAuth(await askUser());
    return call();
  }
}
