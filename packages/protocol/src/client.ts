export { answerEvents, answers } from "./client/answers.js";
export type { ConnectionOptions } from "./client/connection.js";
export { clientService } from "./client/definition.js";
export { answerReadJobs } from "./client/read-jobs.js";
export { createGrpcService } from "./client/remote-service.js";
