import { AIMessage } from "@langchain/core/messages";
import { Command, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { createMCPElicitationResume, MCPAdapter } from "@langchain/mcp-adapters";
import { askUser, server, tryTools } from "./trial.mjs";

const adapter = new MCPAdapter({ servers: { tracker: server } });
const tools = await adapter.listTools();

// A question pauses the graph, so the graph needs a checkpointer.
const graph = new StateGraph(MessagesAnnotation)
  .addNode("tools", new ToolNode(tools))
  .addEdge(START, "tools")
  .compile({ checkpointer: new MemorySaver() });

async function call(name, args) {
  const thread = { configurable: { thread_id: crypto.randomUUID() } };
  const tool_calls = [{ id: "1", name: `tracker_${name}`, args }];
  let state = await graph.invoke(
    { messages: [new AIMessage({ content: "", tool_calls })] },
    thread,
  );
  while (state.__interrupt__) {
    const [pause] = state.__interrupt__;
    const answers = {};
    for (const [key, form] of Object.entries(pause.value.requests)) {
      answers[key] = await askUser(form);
    }
    const resume = createMCPElicitationResume(pause, answers);
    state = await graph.invoke(new Command({ resume }), thread);
  }
  return state.messages.at(-1).content;
}

await tryTools(
  tools.map(({ name }) => name.replace("tracker_", "")),
  call,
);
await adapter.close();
