import { height, origin, stride, width } from "./band";
import { all, counting, evenBytes, integer, joined, least, mulAdd, oddBytes, shares } from "./lanes";

/** Goes by the squares between four cells' centres, and skips those that erase nothing. */
export function dim(mask: usize, columns: i32, rows: i32, side: f32, bandTop: f32): void {
  const perPixel: f32 = 1 / side;
  const rowBytes = stride;
  let row = <i32>floor((bandTop + 0.5) * perPixel - 0.5);
  for (let top: f32 = 0, bottom: f32 = 0; top < height; row++, top = bottom) {
    const rowCentre = (<f32>row + 0.5) * side - 0.5 - bandTop;
    bottom = least(ceil(rowCentre + side), height);
    const upper = mask + 4 * columns * max(0, min(rows - 1, row)) + 3;
    const lower = mask + 4 * columns * min(rows - 1, row + 1) + 3;
    if (isClear(upper, lower + 4 * columns)) continue;
    const length = integer(bottom - top) * rowBytes;
    const corner = origin + integer(top) * rowBytes;
    for (let column = -1; column < columns; column++) {
      const before = 4 * max(0, column);
      const after = 4 * min(columns - 1, column + 1);
      const a = load<u8>(upper + before);
      const b = load<u8>(upper + after);
      const c = load<u8>(lower + before);
      const d = load<u8>(lower + after);
      if (!(a | b | c | d)) continue;
      const centre = (<f32>column + 0.5) * side - 0.5;
      const end = least(ceil(centre + side), width);
      for (let x: f32 = column < 0 ? 0 : ceil(centre); x < end; x += 4) {
        const start = corner + 4 * integer(x);
        let ink = all(0);
        for (let at = start; at < start + length; at += rowBytes) ink = v128.or(ink, v128.load(at));
        if (!v128.any_true(ink)) continue;
        const right = f32x4.mul(counting(x - centre), all(perPixel));
        // Lanes past the square belong to the next one.
        const share = v128.and(all(-1.0 / 255), f32x4.lt(counting(x), all(end)));
        const above = f32x4.mul(mulAdd(right, all(<f32>b - <f32>a), all(<f32>a)), share);
        const below = f32x4.mul(mulAdd(right, all(<f32>d - <f32>c), all(<f32>c)), share);
        const step = f32x4.mul(f32x4.sub(below, above), all(perPixel));
        let kept = mulAdd(step, all(top - rowCentre), f32x4.add(above, all(1)));
        for (let at = start; at < start + length; at += rowBytes) {
          const pixels = v128.load(at);
          // Rounding leans down, so that faint pixels too keep at most a third.
          const share = shares(kept);
          const redBlue = oddBytes(i16x8.mul(evenBytes(pixels), share));
          v128.store(at, joined(redBlue, oddBytes(i16x8.mul(oddBytes(pixels), share))));
          kept = f32x4.add(kept, step);
        }
      }
    }
  }
}

/** Whether the alphas from one address up to another are all zero. */
function isClear(from: usize, to: usize): bool {
  let alphas = 0;
  for (let at = from; at < to; at += 4) alphas |= load<u8>(at);
  return alphas === 0;
}
