/** Lets `await using` close anything with a `close` method, such as the SDK's clients. */
export function closing<T extends { close(): unknown }>(resource: T): T & AsyncDisposable {
  return Object.assign(resource, {
    async [Symbol.asyncDispose](): Promise<void> {
      await resource.close();
    },
  });
}
