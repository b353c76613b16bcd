import { createOpenAI } from "@ai-sdk/openai";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { generateText, stepCountIs, streamText, tool } from "ai";
import { z } from "zod";

const url = process.env.SCRIPTED_URL;
const provider = new NodeTracerProvider({
  resource: resourceFromAttributes({ "service.name": "shop" }),
  spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter({ url: `${url}/traces` }))],
});
provider.register();
if (process.env.OTEL_PACKAGE) {
  const { registerTelemetry } = await import("ai");
  const { OpenTelemetry } = await import("@ai-sdk/otel");
  registerTelemetry(new OpenTelemetry({ enrichSpan: () => ({ "session.id": "thread-1" }) }));
}

const record = !process.env.HIDE_CONTENT;
const settings = {
  model: createOpenAI({ baseURL: url }).chat("scripted"),
  system: "You help with orders.",
  stopWhen: stepCountIs(3),
  tools: {
    find_order: tool({
      inputSchema: z.object({ number: z.number() }),
      execute: async ({ number }) => {
        if (number !== 7) throw new Error("The order book is closed.");
        return "Ships on Monday. Total: 40 euros.";
      },
    }),
  },
  experimental_telemetry: {
    isEnabled: true,
    functionId: "support",
    metadata: { sessionId: "thread-1" },
    recordInputs: record,
    recordOutputs: record,
  },
};
const messages = [{ role: "user", content: "Where is order 7?" }];
const { response, responseMessages } = await generateText({ ...settings, messages });
messages.push(...(responseMessages ?? response.messages), { role: "user", content: "And order 9?" });
await streamText({ ...settings, messages }).consumeStream();
await provider.shutdown();
