/** What the page opens on, and how the work outlasts it. */

import type { App } from "./app";
import { Ended } from "./client";
import { readLink } from "./link";
import opening from "./opening.rle";
import type { Storage, Work } from "./storage";
import { messageOf } from "./text";
import { attempt, notify } from "./ui/notice";
import { textSource } from "./ui/open-dialog";

const OPENING_GOAL = 10n ** 15n;
/** The view is stored once it has been still for this long. */
const STILL_MILLISECONDS = 300;

/** A link comes first, then the last work, then the opening scene. Undo leads from a link back to the work. */
export async function start(app: App, storage: Storage): Promise<void> {
  const { session, player, stage } = app;
  let work: Work | undefined;
  let problem: string | undefined;
  try {
    work = await storage.load();
    if (work) await session.resume(work.state);
  } catch (error) {
    [work, problem] = [undefined, messageOf(error) || "it was stopped"];
    storage.leaveStored();
  }
  // Until the user does something else, a reload tries the same work again.
  keepSaving(app, storage, () => problem === undefined || session.history.past.length > 0);
  addEventListener("hashchange", () => attempt(() => openLink(app)));
  if (work) {
    stage.moveTo(work.pose);
    stage.isFollowing = work.isFollowing;
    player.speed = work.speed;
  } else {
    await session.open(textSource(opening, "four guns"), OPENING_GOAL);
    stage.isFollowing = false;
  }
  const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  if (location.hash.includes("pattern=")) await openLink(app);
  else if (work?.isPlaying ?? !isCalm) attempt(() => player.play());
  if (problem) notify(`Your last work could not be opened: ${problem}`);
}

async function openLink({ session }: App): Promise<void> {
  try {
    const link = readLink(location.hash);
    if (link) await session.open(link.source, link.goal);
  } catch (cause) {
    throw cause instanceof Ended
      ? cause
      : new Error(`The link does not open, and may be cut short: ${messageOf(cause)}`, { cause });
  } finally {
    // Or a reload would bring the link back, and not the work since.
    history.replaceState(null, "", location.href.replace(/#.*/s, ""));
  }
}

function keepSaving({ session, player, stage }: App, storage: Storage, isWorthSaving: () => boolean): void {
  let [timer, hasFailed] = [0, false];
  const save = (): void => {
    clearTimeout(timer);
    const { state } = session;
    if (!state || !isWorthSaving()) return;
    const view = {
      pose: stage.target,
      isFollowing: stage.isFollowing,
      speed: player.speed,
      isPlaying: player.isPlaying,
    };
    storage.save({ state, ...view }).catch((error: unknown) => {
      if (!hasFailed) notify(`The browser will not keep your work over a reload: ${messageOf(error)}`);
      hasFailed = true;
    });
  };
  session.kept.listen(save);
  player.changed.listen(save);
  stage.moved.listen(() => {
    clearTimeout(timer);
    timer = setTimeout(save, STILL_MILLISECONDS);
  });
}
