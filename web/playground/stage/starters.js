// What the stage starts with, and offers to start again from.

import { scriptTag } from "../scenes/markup.js";
import chladni from "./laws/chladni.py";
import flower from "./laws/flower.py";
import rings from "./laws/rings.py";
import welcome from "./welcome.html";

/** @type {Record<string, string>} */
export const LAWS = { rings, flower, chladni };
export const WELCOME = { html: welcome, python: rings };

/** @param {string} python */
export const isExample = (python) => Object.values(LAWS).includes(python);

export const EMPTY = { html: `${scriptTag()}\n`, python: "" };
