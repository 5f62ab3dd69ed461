// Reads a policy, which is text, and the returns form, which is a PDF.
import { connectInProcess } from "#lib/in-process";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";

await using api = await startShopApi();
const services = createServices(api.env);
await using client = await connectInProcess(() => buildServer(services));

for (const uri of ["shop://policies/returns", "shop://forms/returns"]) {
  const { contents } = await client.readResource({ uri });
  for (const content of contents) {
    console.log(`${content.uri} (${content.mimeType})`);
    if ("text" in content) {
      console.log(content.text);
    } else {
      const bytes = Buffer.from(content.blob, "base64");
      console.log(`starts with: ${bytes.toString("ascii", 0, 8)}`);
      console.log(`bytes in the file: ${bytes.length}`);
      console.log(`bytes on the wire: ${content.blob.length}`);
    }
  }
}
