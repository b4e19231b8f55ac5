// The style sheets that every scene can count on, as text.

import page from "./page.css" with { type: "text" };
import pieces from "./pieces.css" with { type: "text" };

export const PIECE_STYLES = pieces;
export const SCENE_STYLES = `${page}\n${pieces}`;
