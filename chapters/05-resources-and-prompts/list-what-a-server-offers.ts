// Lists the finished server's tools, resources, resource templates and prompts.
import { connectInProcess } from "#lib/in-process";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";

await using api = await startShopApi();
const services = createServices(api.env);
await using client = await connectInProcess(() => buildServer(services));

const { tools } = await client.listTools();
for (const tool of tools) console.log(`tool: ${tool.name}`);

const { resources } = await client.listResources();
for (const { uri, mimeType } of resources) console.log(`resource: ${uri} (${mimeType})`);

const { resourceTemplates } = await client.listResourceTemplates();
for (const template of resourceTemplates) console.log(`template: ${template.uriTemplate}`);

const { prompts } = await client.listPrompts();
for (const prompt of prompts) {
  console.log(`prompt: ${prompt.name}(${prompt.arguments?.map(({ name }) => name).join(", ")})`);
}
