// The test's clock. It runs on performance.now(), which no setting of the device moves. The date
// only measures how long the page was away, during which that clock may have stopped.
import { loadBeat, saveBeat } from "./store.js";

export const TEST_MS = 60_000;
const MOST_UNSEEN_MS = 5_000;
let running = null, zero = 0, unseen = 0;

export const elapsed = () => Math.round(performance.now() - zero);
export const isRunning = (test) => running === test.started;
export const beat = (test) => saveBeat({ started: test.started, ms: elapsed(), at: Date.now(), unseen });

/** Starts or resumes a test's clock. Returns whether too much of its minute went unobserved. */
export function resume(test) {
  const kept = loadBeat(), latest = Math.max(0, ...test.responses.map((response) => response.onset_ms));
  const { ms, at, unseen: before = 0 } = kept?.started === test.started ? kept : { ms: latest, at: test.started + latest };
  const gap = Date.now() - at;
  running = test.started;
  zero = performance.now() - ms - Math.max(0, gap);
  unseen = before + Math.max(0, Math.min(gap, TEST_MS - ms));
  return gap < -1_000 || unseen > MOST_UNSEEN_MS;
}
