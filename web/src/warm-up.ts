/**
 * A browser optimises a module's code only once that has run for a while, and all workers then share the result. So a
 * spare worker runs each new pattern for a moment, and its cells are thrown away.
 */

import { Client, type Launcher } from "./client";
import type { Session } from "./session";

const MILLISECONDS = 40;
/** A larger pattern's own work dwarfs the time that this saves. */
const MAX_CHECKPOINT_BYTES = 2 ** 21;
const STEPS = 2n ** 20n;

export function warmUpOnOpening(session: Session, launcher: Launcher): void {
  const spare = new Client(launcher);
  const warmUp = async (): Promise<void> => {
    spare.end();
    if (!session.state || session.state.checkpoint.length > MAX_CHECKPOINT_BYTES) return;
    const { generation } = await spare.call("restore", session.state.checkpoint);
    await spare.call("advance", generation + STEPS, MILLISECONDS);
    await spare.call("rest");
    spare.end();
  };
  session.changed.listen((cause) => {
    // Whatever goes wrong here is reported if the real run meets it.
    if (cause === "opened") warmUp().catch(() => undefined);
  });
}
