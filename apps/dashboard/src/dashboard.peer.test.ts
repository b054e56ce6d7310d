import { describe, vi } from "vitest";
import { editorCases } from "../cases/editors.js";
import { everyViewCases } from "../cases/every-view.js";
import { healthCases } from "../cases/health.js";
import { jobCases } from "../cases/jobs.js";
import { shareCases } from "../cases/shares.js";
import { shellCases } from "../cases/shell.js";
import { useBrowser } from "./fixtures/browser.js";

// All cases are in one file's run, because they share one build of the page and the server.
vi.setConfig({ testTimeout: 180_000 });
useBrowser();

describe("every view", everyViewCases);
describe("what is wrong", healthCases);
describe("shares", shareCases);
describe("jobs", jobCases);
describe("editors", editorCases);
describe("the shell", shellCases);
