/** What the page opens on, and how the work outlasts it. */

import type { App } from "./app";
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
  try {
    work = await storage.load();
    if (work) await session.resume(work.state);
  } catch (error) {
    work = undefined;
    notify(`Your last work could not be opened: ${messageOf(error)}`);
  }
  if (work) {
    player.speed = work.speed;
    stage.moveTo(work.pose);
    stage.isFollowing = work.isFollowing;
  } else {
    await session.open(textSource(opening, "four guns"), OPENING_GOAL);
    stage.isFollowing = false;
  }
  keepSaving(app, storage);
  const openLink = async (): Promise<void> => {
    const link = readLink(location.hash);
    if (!link) return;
    await session.open(link.source, link.goal);
    // Or a reload would bring the link back, and not the work since.
    history.replaceState(null, "", location.href.replace(/#.*/s, ""));
  };
  addEventListener("hashchange", () => attempt(openLink));
  const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  if (location.hash.includes("pattern=")) await openLink();
  else if (work?.isPlaying ?? !isCalm) await player.play();
}

function keepSaving({ session, player, stage }: App, storage: Storage): void {
  let [timer, hasFailed] = [0, false];
  const save = (): void => {
    clearTimeout(timer);
    const { state } = session;
    if (!state) return;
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
