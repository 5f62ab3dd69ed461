/** A mistake of the user's. The command line prints the message, with no stack, and exits with 2. */
export class UsageError extends Error {}
