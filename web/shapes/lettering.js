// Writes words where the browser has put them. It is for when a picture of the element cannot have
// them: in a font that a script has made, or under a policy that refuses the picture.

import { toRgba } from "../page/observe/colors.js";

/** @param {CSSStyleDeclaration} style */
export const fontOf = ({ fontStyle, fontWeight, fontSize, fontFamily }) =>
  `${fontStyle} ${fontWeight} ${fontSize} ${fontFamily}`;

/**
 * @param {CanvasRenderingContext2D} context in client coordinates
 * @param {Text} node
 * @param {Element} parent
 */
export function writeWords(context, node, parent) {
  const style = getComputedStyle(parent);
  const [range, ink] = [new Range(), parent instanceof SVGElement ? style.fill : style.color];
  const letterSpacing = style.letterSpacing === "normal" ? "0px" : style.letterSpacing;
  const fillStyle = toRgba(ink)?.[3] ? ink : "gray";
  Object.assign(context, { font: fontOf(style), letterSpacing, fillStyle });
  for (const { 0: word, index } of node.data.matchAll(/[^\s-]+|-/g)) {
    range.setStart(node, index);
    range.setEnd(node, index + word.length);
    const box = [...range.getClientRects()].find(({ width }) => width > 0);
    const text = style.textTransform === "uppercase" ? word.toUpperCase() : word;
    const metrics = context.measureText(text);
    const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = metrics;
    if (!box || !metrics.width) continue;
    context.save();
    context.translate(box.x, box.y);
    context.scale(box.width / metrics.width, box.height / (ascent + descent));
    context.fillText(text, 0, ascent);
    context.restore();
  }
}
