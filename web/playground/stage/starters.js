// What the stage starts with, and offers to start a scene from.

import { laws } from "playground:build";
import { LAWS } from "../scenes/laws.js";
import { scriptTag } from "../scenes/markup.js";
import welcome from "./welcome.html";

export const WELCOME = { html: welcome, python: laws["rings.py"] };
const EMPTY = { html: `${scriptTag()}\n`, python: "" };

export const STARTERS = new Map([
  [
    "Start a scene from",
    [
      { name: "empty", summary: "A field and nothing else.", scene: EMPTY },
      { name: "welcome", summary: "The scene that the stage starts with.", scene: WELCOME },
    ],
  ],
  ["Or from a force in Python", LAWS],
]);
