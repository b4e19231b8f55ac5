// Paints the same marks with the GPU's painter and with the one that writes pixels.
import { createPainter } from "../../web/paint/index.js";
import { GpuPainter } from "../../web/paint/webgpu.js";

const device = await (await navigator.gpu.requestAdapter()).requestDevice();

/** Gives a PNG from each. A batch's columns are addresses in the file of floats, in words. */
export async function paintBoth({ url, size, view, frames, alive }) {
  const floats = new Float32Array(await (await fetch(url)).arrayBuffer());
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
  const buffer = device.createBuffer({ size: floats.byteLength, usage });
  device.queue.writeBuffer(buffer, 0, floats);
  device.pushErrorScope("validation");
  const pictures = [];
  for (const isOnGpu of [true, false]) {
    const canvas = document.createElement("canvas");
    const owner = createPainter(canvas, { prefer: "canvas2d" });
    owner.resize(...size);
    owner.view(...view);
    const painter = isOnGpu
      ? new GpuPainter(device, owner.screen).use(buffer, undefined, alive)
      : owner;
    for (const frame of frames) {
      painter.begin(frame.light);
      for (const [kind, count, columns, settings] of frame.batches) {
        const addresses = columns.map((word) => (isOnGpu ? word : 4 * word));
        painter[kind](floats, count, ...addresses, ...settings);
      }
      painter.end(frame === frames.at(-1));
    }
    await painter.shown;
    pictures.push(canvas.toDataURL().split(",")[1]);
    owner.destroy();
  }
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  return pictures;
}
