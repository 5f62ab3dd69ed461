// Follows one ticket from the host, through the server, to the shop's API, as one OpenTelemetry
// trace. Without one header, the API's span falls out of it.
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createMcpHonoApp } from "@modelcontextprotocol/hono";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { context, propagation, ROOT_CONTEXT, SpanKind, trace } from "@opentelemetry/api";
import {
  InMemorySpanExporter,
  NodeTracerProvider,
  type ReadableSpan,
  SimpleSpanProcessor,
} from "@opentelemetry/sdk-trace-node";
import { connect } from "#lib/connect";
import { serveOnLoopback } from "#lib/loopback";
import { buildServer } from "#lib/server/build-server";
import { createServices, type Services } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";
import type { ShopConnection } from "#lib/shop/connection";

// In production each of the three programs registers a provider, and exports to one collector.
const exporter = new InMemorySpanExporter();
new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();

/** Adds the active span to each request to the API, as a `traceparent` header. */
function carryTrace(send: ShopConnection): ShopConnection {
  return (request) => {
    const headers = { ...request.headers };
    propagation.inject(context.active(), headers);
    return send({ ...request, headers });
  };
}

// The API continues the trace that a request's headers name.
await using api = await startShopApi((request, answer) => {
  const parent = propagation.extract(ROOT_CONTEXT, Object.fromEntries(request.headers));
  const name = `${request.method} ${new URL(request.url).pathname}`;
  const span = trace.getTracer("shop-api").startSpan(name, { kind: SpanKind.SERVER }, parent);
  return answer().finally(() => span.end());
});

async function handleTicket(services: Services): Promise<void> {
  const options = { openTelemetry: true };
  const handler = createMcpHandler(() => buildServer(services, { id: "staff" }, options));
  const app = createMcpHonoApp().all("/mcp", (c) => handler.fetch(c.req.raw));
  await using server = await serveOnLoopback(app);
  const transport = new StreamableHTTPClientTransport(new URL("/mcp", server.url));
  await using client = await connect(transport, options);

  exporter.reset();
  await trace.getTracer("shop-host").startActiveSpan("ticket T-0003", async (span) => {
    await client.callTool({ name: "get_order_status", arguments: { order_id: "O-1942" } });
    span.end();
  });

  const spans = exporter.getFinishedSpans();
  printTree(spans);
  console.log(`  traces: ${new Set(spans.map((span) => span.spanContext().traceId)).size}`);
}

function printTree(spans: ReadableSpan[], parentId?: string, indent = "  "): void {
  for (const span of spans.filter((each) => each.parentSpanContext?.spanId === parentId)) {
    console.log(`${indent}${span.name} [${span.instrumentationScope.name}]`);
    printTree(spans, span.spanContext().spanId, `${indent}  `);
  }
}

const services = createServices(api.env);

console.log("With openTelemetry alone");
await handleTicket(services);

console.log("\nWith the trace carried on to the API");
await handleTicket({ ...services, shop: carryTrace(services.shop) });
