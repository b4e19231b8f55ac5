// Runs first in the frame's worker, so that the runtime's own script finds the relay in place.

import { importRelayed, relayFolder } from "./relay.js";

addEventListener(
  "message",
  ({ data: { folder, url }, ports: [stage] }) => {
    relayFolder(stage, folder);
    importRelayed(folder, url).catch(reportError);
  },
  { once: true },
);
