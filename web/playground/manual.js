// The manual's pages, which the build makes from README.md and docs/.

import { find } from "./shell/dom.js";
import "./shell/theme.js";

// On a narrow screen the list of pages is one row that scrolls.
const pages = find(".manual nav");
pages.scrollLeft = find("[aria-current]", pages).offsetLeft - pages.clientWidth / 3;
