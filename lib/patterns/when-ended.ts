// Tells when a request is over. An event stream goes on after `fetch` has returned its response.

/** Returns `answer`'s response. Calls `ended` once: when it is complete, fails, or is hung up on. */
export async function whenEnded(
  request: Request,
  answer: () => Promise<Response>,
  ended: () => void,
): Promise<Response> {
  const response = await answer().catch((error: unknown) => {
    ended();
    throw error;
  });
  if (!response.body || !response.headers.get("Content-Type")?.startsWith("text/event-stream")) {
    ended();
    return response;
  }

  const events = response.body.getReader();
  const hangUp = (): void => void events.cancel().catch(() => {});
  const finish = (): void => {
    request.signal.removeEventListener("abort", hangUp);
    ended();
  };
  events.closed.then(finish, finish);
  request.signal.addEventListener("abort", hangUp);
  if (request.signal.aborted) hangUp();

  const body = new ReadableStream({
    async pull(stream) {
      const { done, value } = await events.read();
      if (done) stream.close();
      else stream.enqueue(value);
    },
    cancel: hangUp,
  });
  return new Response(body, response);
}
