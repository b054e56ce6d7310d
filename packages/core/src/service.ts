export { createAuthenticator } from "./service/access/authenticator.js";
export { restrictService } from "./service/access/restrict.js";
export { createService } from "./service/create-service.js";
