// A worker that paints one picture again and again with no Python, and turns its sprites.
import { createPainter } from "../../web/paint/index.js";

const ANGLE_COLUMN = 5;

self.onmessage = ({ data: { canvas, atlas, batches } }) => {
  const painter = createPainter(canvas, { prefer: "canvas2d" });
  painter.resize(canvas.width, canvas.height, 1);
  painter.atlas(atlas);
  const calls = batches.map(([kind, columns, ...extra]) => {
    const count = columns[0].length;
    const memory = Float32Array.from(columns.flat());
    const addresses = columns.map((_, index) => 4 * index * count);
    return () => {
      for (let i = 0; kind === "sprites" && i < count; i++)
        memory[ANGLE_COLUMN * count + i] += 0.05;
      painter[kind](memory, count, ...extra, ...addresses);
    };
  });
  self.onmessage = () => {
    painter.begin();
    for (const call of calls) call();
    painter.end();
    postMessage("painted");
  };
  postMessage("ready");
};
