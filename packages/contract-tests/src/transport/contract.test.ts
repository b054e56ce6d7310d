import { transportContract } from "./contract.js";
import { createMemoryTransport } from "./fixtures/memory-transport.js";

transportContract(createMemoryTransport);
