// The stage's end of the frame's relay, which fetches the drop-in folder's files for it.

import { FOLDER } from "../scenes/archive.js";

/** @import { FilePart } from "./frame/protocol.js" */

// The folder is flat. The frame gets nothing else from this origin.
const FILE_NAME = /^\w[\w.-]*$/;

/** @param {MessageEvent<string>} request a file's name */
export async function serveFile({ data: name, ports: [frame] }) {
  /** @param {FilePart} part */
  const send = (part) => frame.postMessage(part);
  try {
    if (!FILE_NAME.test(name)) throw new Error("not a file of the folder");
    const response = await fetch(FOLDER + name);
    const headers = [...response.headers].filter(([header]) => header.startsWith("content-"));
    send({ status: response.status, headers });
    const reader = response.body?.getReader();
    for (let part = await reader?.read(); part?.value; part = await reader?.read())
      send(part.value);
    send("end");
  } catch {
    send("failed");
  }
}

/** Whether the frame can also fetch the folder's files by itself. */
export async function folderAllowsFrames() {
  const { headers } = await fetch(`${FOLDER}manifest.json`);
  return headers.get("Access-Control-Allow-Origin") === "*";
}
