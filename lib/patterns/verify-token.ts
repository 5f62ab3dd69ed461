// Checks a JWT access token against the authorization server's public keys.
import { OAuthError, OAuthErrorCode, type OAuthTokenVerifier } from "@modelcontextprotocol/server";
import { createRemoteJWKSet, errors, jwtVerify, type JWTVerifyResult } from "jose";
import { z } from "zod";
import { TokenSettings } from "./token-settings.ts";

const Scopes = z.union([
  z.array(z.string()),
  z.string().transform((list) => list.split(" ").filter(Boolean)),
]);
const Grant = z.object({ sub: z.string().min(1), clientId: z.string(), scopes: Scopes });

export function createVerifier(
  issuer: string,
  keysUrl: URL,
  resource: URL,
  settings: TokenSettings = {},
): OAuthTokenVerifier {
  const { audience = resource.href, algorithms, tokenMark } = TokenSettings.parse(settings);
  // `URL` adds a slash to a bare origin, and a provider may not.
  const spellings = audience === `${resource.origin}/` ? [audience, resource.origin] : [audience];
  const checks = { issuer, audience: spellings, algorithms, requiredClaims: ["exp", "sub"] };
  // jose caches the keys, and fetches them again when a token names a new one.
  const keys = createRemoteJWKSet(keysUrl);

  return {
    async verifyAccessToken(token) {
      const jwt = await jwtVerify(token, keys, checks).catch((error: unknown) =>
        refuse(error, issuer, audience),
      );
      if (!isAccessToken(jwt, tokenMark)) {
        throw invalid(`The token lacks the mark of an access token (${tokenMark})`);
      }

      const claims = jwt.payload;
      const grant = Grant.safeParse({
        sub: claims.sub,
        clientId: claims.client_id ?? claims.azp ?? claims.cid ?? claims.appid,
        scopes: claims.scope ?? claims.scp ?? [],
      }).data;
      if (!grant) throw invalid("The token's subject, client or scope is missing or malformed");
      const { clientId, scopes } = grant;
      return { token, clientId, scopes, expiresAt: claims.exp, resource, extra: claims };
    },
  };
}

/** An ID token has the same issuer and key as an access token, and can have the same audience. */
function isAccessToken(jwt: JWTVerifyResult, mark: TokenSettings["tokenMark"]): boolean {
  const { payload: claims, protectedHeader: header } = jwt;
  const type = String(header.typ ?? "jwt").toLowerCase();
  if (type === "at+jwt" || type === "application/at+jwt") return true;
  if (type !== "jwt" || mark === "typ-header") return false;
  if (mark === "typ-claim") return claims.typ === "Bearer";

  // An administrator can add a claim called scope to an ID token, so look for its own signs too.
  const signedIn = claims.typ === "ID" || ["nonce", "at_hash", "c_hash"].some((c) => c in claims);
  return !signedIn && ("scope" in claims || "scp" in claims);
}

/** An `OAuthError` becomes a 401. Any other error, such as keys out of reach, becomes a 500. */
function refuse(error: unknown, issuer: string, audience: string): never {
  if (error instanceof errors.JWTExpired) throw invalid("The token has expired");
  if (error instanceof errors.JWTClaimValidationFailed) {
    // The signature has passed by now, so these values are the authorization server's.
    const { iss = "no issuer", aud = "no audience" } = error.payload;
    if (error.claim === "iss") throw invalid(`The token is from ${iss}, not from ${issuer}`);
    if (error.claim === "aud")
      throw invalid(`The token is for ${String(aud)}, not for ${audience}`);
    throw invalid(`The token's ${error.claim} is missing or wrong`);
  }
  if (error instanceof errors.JOSEAlgNotAllowed) {
    throw invalid("The token's algorithm is not one that this server accepts");
  }
  if (
    error instanceof errors.JWSSignatureVerificationFailed ||
    error instanceof errors.JWKSNoMatchingKey ||
    error instanceof errors.JWKSMultipleMatchingKeys
  ) {
    throw invalid("The token's signature is not the issuer's");
  }
  if (
    error instanceof errors.JWSInvalid ||
    error instanceof errors.JWTInvalid ||
    error instanceof errors.JOSENotSupported
  ) {
    throw invalid("The token is not a JWT that this server can read");
  }
  // The SDK answers 500 and logs nothing.
  console.error("Could not check a token:", error);
  throw error;
}

function invalid(why: string): OAuthError {
  return new OAuthError(OAuthErrorCode.InvalidToken, why);
}
