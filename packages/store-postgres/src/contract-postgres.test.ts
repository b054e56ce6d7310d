import { storeContract } from "@evenkeel/contract-tests/store";
import { openStore } from "@evenkeel/test-support";

storeContract(async () => ({ store: await openStore() }));
