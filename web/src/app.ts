import type { Launcher } from "./client";
import type { Editor } from "./editor";
import type { Player } from "./player";
import type { Session } from "./session";
import type { Preferences } from "./storage";
import type { Stage } from "./view/stage";

/** The parts that the controls work on. */
export interface App {
  launcher: Launcher;
  session: Session;
  player: Player;
  stage: Stage;
  editor: Editor;
  preferences: Preferences;
  /** Applies and stores them. */
  prefer: (preferences: Preferences) => void;
}
