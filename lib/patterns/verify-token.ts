// Checks a JWT access token against the authorization server's public keys.
import { OAuthError, OAuthErrorCode, type OAuthTokenVerifier } from "@modelcontextprotocol/server";
import { createRemoteJWKSet, errors, jwtVerify } from "jose";
import { z } from "zod";

const Claims = z.looseObject({ client_id: z.string(), scope: z.string().default("") });

export function createVerifier(issuer: string, keysUrl: URL, resource: URL): OAuthTokenVerifier {
  // jose caches the keys, and fetches them again when a token names a new one.
  const keys = createRemoteJWKSet(keysUrl);
  return {
    async verifyAccessToken(token) {
      const { payload } = await jwtVerify(token, keys, {
        issuer,
        audience: resource.href,
        algorithms: ["ES256", "RS256"],
        // An ID token is signed with the same key, and must not pass for an access token.
        typ: "at+jwt",
        requiredClaims: ["exp", "sub"],
      }).catch((error: unknown) => refuse(error, issuer, resource));

      const claims = Claims.safeParse(payload).data;
      if (!claims) throw invalid("The token's client_id or scope is malformed");
      return {
        token,
        clientId: claims.client_id,
        scopes: claims.scope.split(" "),
        expiresAt: payload.exp,
        resource,
        extra: claims,
      };
    },
  };
}

/** An `OAuthError` becomes a 401. Any other error, such as keys out of reach, becomes a 500. */
function refuse(error: unknown, issuer: string, resource: URL): never {
  if (error instanceof errors.JWTExpired) throw invalid("The token has expired");
  if (error instanceof errors.JWTClaimValidationFailed) {
    // The signature has passed by now, so these values are the authorization server's.
    const { iss, aud } = error.payload;
    if (error.claim === "iss") throw invalid(`The token is from ${iss}, not from ${issuer}`);
    if (error.claim === "aud")
      throw invalid(`The token is for ${String(aud)}, not for ${resource.href}`);
    throw invalid(`The token's ${error.claim} is missing or wrong`);
  }
  if (
    error instanceof errors.JWSSignatureVerificationFailed ||
    error instanceof errors.JWKSNoMatchingKey ||
    error instanceof errors.JWKSMultipleMatchingKeys ||
    error instanceof errors.JOSEAlgNotAllowed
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
