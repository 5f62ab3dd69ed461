import { type Client, ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/client";
import { launchServer, need, NotYet } from "#lib/exercise";
import { startShopApi } from "#lib/shop/api";
import { ShopClient } from "#lib/shop/client";
import { connectToShop } from "#lib/shop/connection";
import { messageOf } from "#lib/patterns/text";

const TEMPLATE = "shop://orders/{order_id}/refunds";
const PROMPT = "explain_refunds";
const URI = "shop://orders/O-2476/refunds";
const PATIENCE = { timeout: 15_000 };

export async function check(file: string): Promise<void> {
  let requests = 0;
  await using api = await startShopApi((_request, answer) => {
    requests++;
    return answer();
  });
  await using client = await launchServer(file, api.env);

  const refundId = await checkReading(client, new ShopClient(connectToShop(api)));
  need(
    await isRefused(client.readResource({ uri: "shop://orders/O-7144/refunds" }, PATIENCE)),
    "There is no order O-7144. Look the order up, and throw a ResourceNotFoundError.",
  );

  const before = requests;
  const refused = await isRefused(
    client.readResource({ uri: "shop://orders/..%2Fstock/refunds" }, PATIENCE),
  );
  need(requests === before, "The id ..%2Fstock reached the API. Check its form first.");
  need(refused, "For an id of the wrong form, throw a ResourceNotFoundError.");

  await checkPrompt(client, refundId);
}

async function checkReading(client: Client, shop: ShopClient): Promise<string> {
  const templates = client.getServerCapabilities()?.resources
    ? (await client.listResourceTemplates(undefined, PATIENCE)).resourceTemplates
    : [];
  need(
    templates.some(({ uriTemplate }) => uriTemplate === TEMPLATE),
    `Your server lists no resource template ${TEMPLATE}.`,
  );

  async function refundAndRead(key: string, advice: string): Promise<string> {
    const { refund_id } = await shop.createRefund(
      { order_id: "O-2476", amount: "1.00", reason: "late" },
      key,
    );
    const read = await client.readResource({ uri: URI }, PATIENCE).catch(failed(`Reading ${URI}`));
    const [content] = read.contents;
    need(content && "text" in content && content.text.includes(refund_id), advice);
    need(content.uri === URI, `The contents must have the uri that was read, ${URI}.`);
    need(content.mimeType === "application/json", "Give the contents the mimeType for JSON.");
    need(read.cacheScope === "private", "Refunds belong to one customer. Keep the read private.");
    return refund_id;
  }
  await refundAndRead("first", `The text of ${URI} must be what refundsOf returns.`);
  return refundAndRead("second", "A read after a refund gave the old list. Do not cache it.");
}

async function checkPrompt(client: Client, refundId: string): Promise<void> {
  const prompts = client.getServerCapabilities()?.prompts
    ? (await client.listPrompts(undefined, PATIENCE)).prompts
    : [];
  need(
    prompts.some(({ name }) => name === PROMPT),
    `The resource works. Your server lists no prompt named ${PROMPT}.`,
  );

  const get = (order_id: string, tone: string): ReturnType<Client["getPrompt"]> =>
    client.getPrompt({ name: PROMPT, arguments: { order_id, tone } }, PATIENCE);
  for (const tone of ["formal", "friendly", "brief"]) {
    const { messages } = await get("O-2476", tone).catch(failed(`Getting ${PROMPT}`));
    const blocks = messages.map(({ content }) => content);
    const embedded = blocks.find((block) => block.type === "resource")?.resource;
    need(
      embedded?.uri === URI && "text" in embedded && embedded.text.includes(refundId),
      `One of the prompt's messages must embed ${URI}, as content of type "resource".`,
    );
    need(
      blocks.some((block) => block.type === "text" && block.text.includes(tone)),
      `A text message of the prompt must name the tone, here ${tone}.`,
    );
  }
  need(await isRefused(get("O-7144", "brief")), "The prompt must refuse O-7144, with -32602.");
  need(await isRefused(get("O-2476", "rude")), "The prompt must refuse any other tone.");

  need(client.getServerCapabilities()?.completions, "Nothing completes yet. Use completable.");
  const { completion } = await client
    .complete(
      { ref: { type: "ref/prompt", name: PROMPT }, argument: { name: "tone", value: "f" } },
      PATIENCE,
    )
    .catch(failed("Completing tone"));
  need(
    completion.values.toSorted().join() === "formal,friendly",
    `For the tone "f", suggest formal and friendly. Got: ${JSON.stringify(completion.values)}`,
  );
}

function isRefused(request: Promise<unknown>): Promise<boolean> {
  const invalidParams: number = ProtocolErrorCode.InvalidParams;
  return request.then(
    () => false,
    (error: unknown) => error instanceof ProtocolError && error.code === invalidParams,
  );
}

function failed(what: string): (error: unknown) => never {
  return (error) => {
    throw new NotYet(`${what} failed: ${messageOf(error)}`);
  };
}
