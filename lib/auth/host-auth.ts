import { UserAuth, type UserAuthOptions } from "../patterns/user-auth.ts";
import { HOST } from "./demo/accounts.ts";

export type HostAuthOptions = Pick<UserAuthOptions, "client" | "clientMetadataUrl">;

/** One user's credentials in the shop's host. */
export class HostAuth extends UserAuth {
  constructor(options: HostAuthOptions = {}) {
    super({ clientName: "Shop host", redirectUrl: HOST.redirectUri, ...options });
  }
}
