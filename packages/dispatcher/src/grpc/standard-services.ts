import type { Logger } from "@evenkeel/core";
import { startLoop } from "@evenkeel/core/kit";
import { fileDescriptors } from "@evenkeel/protocol";
import type { Server } from "@grpc/grpc-js";
import { ReflectionService } from "@grpc/reflection";
import { HealthImplementation, type ServingStatus } from "grpc-health-check";

const serviceNames = ["", "evenkeel.v1.WorkerService", "evenkeel.v1.ClientService"];

/** `grpc.health.v1.Health`: SERVING while the dispatcher runs and reaches its database. */
export function addHealthService(
  server: Server,
  { isHealthy, logger }: { isHealthy(): boolean; logger: Logger },
): { stop(): Promise<void> } {
  const health = new HealthImplementation();
  health.addToServer(server);
  let published: ServingStatus | undefined;

  async function publish(): Promise<"idle"> {
    const status = isHealthy() ? "SERVING" : "NOT_SERVING";
    if (status !== published) for (const name of serviceNames) health.setStatus(name, status);
    published = status;
    return "idle";
  }

  void publish();
  // Polled, as a round that hangs changes the answer with no event to say so.
  const loop = startLoop(publish, { name: "health", intervalMs: 200, logger });
  return {
    async stop() {
      await loop.stop();
      await publish();
    },
  };
}

export function addReflectionService(server: Server): void {
  const fileDescriptorProtos = Object.values(fileDescriptors).map((base64) => Buffer.from(base64, "base64"));
  // The library takes what proto-loader returns, but reads only the descriptors.
  const files = { format: "Protocol Buffer 3 EnumDescriptorProto", type: {}, fileDescriptorProtos } as const;
  new ReflectionService({ files }).addToServer(server);
}
