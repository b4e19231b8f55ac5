// What makes a page fetch the mechanics. This file is part of the loader, so it holds only names.

export const ATTRIBUTES = ["data-move", "data-mover", "data-scene", "data-balls", "data-burst"];

export const METHODS = ["scene", "rig"];
