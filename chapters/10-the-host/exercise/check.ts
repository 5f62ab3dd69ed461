import { importFunction, need, NotYet } from "#lib/exercise";
import { connectInProcess } from "#lib/in-process";
import type { Message, ModelReply, ModelRequest } from "#lib/patterns/model";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";
import { messageOf } from "#lib/patterns/text";

const says = (content: string): ModelReply => ({ content, finish_reason: "stop" });
const cut = (reply: ModelReply): ModelReply => ({ ...reply, finish_reason: "length" });
const calls = (...list: [id: string, args: string, name?: string][]): ModelReply => ({
  content: "",
  finish_reason: "tool_calls",
  tool_calls: list.map(([id, args, name = "check_stock"]) => ({
    id,
    type: "function",
    function: { name, arguments: args },
  })),
});
const WOK = '{"product":"wok"}';
const DONE = says("We have it.");

export async function check(file: string): Promise<void> {
  const assist = await importFunction(file, "assist");
  let requests = 0;
  await using api = await startShopApi((_request, answer) => {
    requests++;
    return answer();
  });
  const services = createServices(api.env);
  await using client = await connectInProcess(() => buildServer(services));

  /** The `tool` messages in the last request to the model. */
  let results: Message[] = [];
  async function play(scene: string, script: ModelReply[]): Promise<unknown> {
    requests = 0;
    let asked = 0;
    const reply = async ({ messages }: ModelRequest): Promise<ModelReply> => {
      need(++asked <= 5, `When ${scene}, you ask the model more than five times.`);
      results = messages.filter(({ role }) => role === "tool");
      return script[asked - 1] ?? DONE;
    };
    try {
      const answer = await assist(client, { name: "scripted", reply }, "Have we a wok?");
      need(asked <= 5, `When ${scene}, you ask the model more than five times.`);
      return answer;
    } catch (error) {
      if (error instanceof NotYet) throw error;
      throw new NotYet(`When ${scene}, assist throws: ${messageOf(error)}`);
    }
  }
  const ids = (): string => results.map((message) => message.tool_call_id).join();
  const sent = (): number => requests;

  const two = calls(["a", WOK], ["b", '{"product":"colander"}']);
  const answer = await play("the model makes two good calls", [two]);
  need(answer === DONE.content, "Return the model's answer when its reply has no calls.");
  need(ids() === "a,b", "Give each call one tool message, with its id, in order.");
  need(results[1]?.content.includes("Colander"), "Put the tool's result in its tool message.");

  await play("a call's arguments are not JSON", [calls(["a", '{"product":"wok"]'], ["b", WOK])]);
  need(ids() === "a,b" && results[0]?.content, "Tell the model of bad JSON, in a tool message.");
  need(sent() === 1, "Bad JSON must run nothing, and the good call after it must still run.");

  await play("the model names a tool that you did not offer", [
    calls(["a", "{}", "recount_stock"]),
  ]);
  need(sent() === 0, "The model called recount_stock, which you did not offer, and it ran.");
  need(ids() === "a", "Tell the model of an unknown tool, in a tool message.");

  await play("a reply is cut", [cut(calls(["a", WOK]))]);
  need(sent() === 0, "A call in a cut reply ran. Read finish_reason before anything else.");
  const after = await play("replies are cut or empty", [cut(says("We have no")), says(" ")]);
  need(after === DONE.content, "A cut or empty reply is not an answer. Ask the model again.");

  await play("a call is repeated", [calls(["a", WOK]), calls(["b", '{ "product": "wok" }'])]);
  need(sent() > 0, "Keep results for one question only. Stock changes between questions.");
  need(sent() === 1, "A repeated call reached the API. Compare the parsed arguments.");
  need(results[1]?.content.includes("Carbon-steel"), "Give a repeated call the earlier result.");

  for (const reply of [calls(["a", WOK]), says("")]) {
    const end = await play("the model never answers", Array<ModelReply>(9).fill(reply));
    need(end === null, "When the model has not answered in five replies, return null.");
  }
}
