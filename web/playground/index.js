import { find } from "./shell/dom.js";
import { showLoading } from "./shell/loading.js";
import "./shell/theme.js";

showLoading(find("#loading"));
