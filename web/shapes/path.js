// The line that a trace body runs along, as a shape of one row. `forces/accents.py` reads it.

import { around, sharesOf, toBase64 } from "./drawing.js";

const SPACING_PX = 2;
const MOST_POINTS = 6000;

/** @param {Element} element one shape, or an SVG or a group of them */
export const strokesOf = (element) =>
  [element, ...element.querySelectorAll("*")]
    .filter((each) => each instanceof SVGGeometryElement)
    .filter(
      (each) => !each.closest("defs, clipPath, mask, marker") && each.getClientRects().length,
    );

/**
 * @param {SVGGeometryElement[]} strokes
 * @param {Element} body
 * @returns {Promise<import("../page/protocol.js").Shape | null>}
 */
export async function traced(strokes, body) {
  const measured = strokes.map((stroke) => {
    const matrix = stroke.getScreenCTM() ?? new DOMMatrix();
    const length = stroke.getTotalLength();
    return { stroke, matrix, length, px: length * Math.hypot(matrix.a, matrix.b) };
  });
  const spacing = Math.max(measured.reduce((sum, { px }) => sum + px, 0) / MOST_POINTS, SPACING_PX);
  const points = measured.flatMap(({ stroke, matrix, length, px }) => {
    const steps = Math.max(Math.round(px / spacing), 1);
    return Array.from({ length: steps + 1 }, (_, step) => {
      const { x, y } = stroke.getPointAtLength((length * step) / steps).matrixTransform(matrix);
      return new DOMRect(x, y, 0, 0);
    });
  });
  if (!points.length) return null;
  const area = around([...points, new DOMRect(points[0].x, points[0].y, 1, 1)]);
  const bytes = new DataView(new ArrayBuffer(4 * points.length));
  for (const [at, { x, y }] of points.entries()) {
    bytes.setUint16(4 * at, (65535 * (x - area.x)) / area.width);
    bytes.setUint16(4 * at + 2, (65535 * (y - area.y)) / area.height);
  }
  const within = sharesOf(area, body.getBoundingClientRect());
  return [points.length, await toBase64(bytes), within, false];
}
