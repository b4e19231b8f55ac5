// Scenes to start from. The first is what a newcomer sees.

/** @import { Draft } from "./draft.js" */

/**
 * @param {string} title @param {object} scene @param {Draft["view"]} view
 * @returns {{ title: string, draft: Draft }}
 */
const example = (title, scene, view) => ({
  title,
  draft: { scene: { format: "pyfield-scene", version: 1, ...scene }, view },
});

const AXES = ["x", "y", "z"];
const airDrag = AXES.map((axis) => `-0.02v${axis} hypot(vx, vy, vz)`);
const sunlike = AXES.map((axis) => `-GM ${axis} / hypot(x, y, z)^3`);
const thrown = { position: [0, 0, 1], velocity: [5, 0, 14], trail: 8 };

export const SCENES = [
  example(
    "Throws and a helix",
    {
      ground: true,
      restitution: 0.6,
      movers: [
        { name: "In air", ...thrown, forces: [airDrag] },
        { name: "In vacuum", ...thrown },
        {
          name: "Helix",
          mode: "kinematic",
          position: [24, 12, 0.5],
          velocity: [0, 0, 2],
          path: ["4cos(4t)", "4sin(4t)", "9.80665t²/2"],
          trail: 8,
        },
      ],
      events: [{ when: "z <= 0" }],
    },
    { loop: 7, yaw: -20, zoom: 1.3 },
  ),
  example(
    "Springs in 3D",
    {
      gravity: 0,
      constants: { k: 1 },
      movers: [
        {
          name: "Bob",
          color: "#8b5cf6",
          position: [4, 0, 3],
          velocity: [0, 6, 4.5],
          forces: [["-kx", "-4.1ky", "-9k(z - 3)"]],
          trail: 20,
        },
      ],
    },
    { zoom: 1.2 },
  ),
  example(
    "Resonance",
    {
      gravity: 0,
      constants: { k: 4, b: 0.2, ω: 2 },
      movers: ["ω", "1.5ω"].map((rate, index) => ({
        name: index ? "Off the beat" : "On the beat",
        velocity: [1, 0, 0],
        forces: [
          [0, 0, "-kz - b vz"],
          [0, 0, `2cos(${rate}t)`],
        ],
        trail: 30,
      })),
    },
    { view: "side", loop: 30 },
  ),
  example(
    "Orbits",
    {
      gravity: 0,
      dt: 0.002,
      constants: { GM: 60 },
      movers: [
        { name: "Comet", position: [9, 0, 0], velocity: [0, 1.3, 0], forces: [sunlike], trail: 12 },
        {
          name: "Planet",
          position: [4, 0, 0],
          velocity: [0, 3.873, 0],
          forces: [sunlike],
          trail: 6,
        },
        { name: "Sun", color: "#eab308", radius: 14 },
      ],
      events: [{ when: "x vx + y vy > 0", mover: "Comet", once: false }],
    },
    { view: "above" },
  ),
  example(
    "Magnetic mirror",
    {
      gravity: 0,
      dt: 0.002,
      movers: [
        {
          name: "Ion",
          color: "#06b6d4",
          position: [0, 1, 2],
          velocity: [2.5, 0, -8],
          // v × B, for B = (8 + x²/2, −xy/2, −x(z − 2)/2).
          forces: [
            ["x(y vz - (z - 2)vy)/2", "(8 + x²/2)vz + x(z - 2)vx/2", "-(8 + x²/2)vy - x y vx/2"],
          ],
          trail: 5,
        },
      ],
    },
    { speed: 0.6, zoom: 1.2 },
  ),
  example(
    "Sliding to a stop",
    {
      ground: true,
      friction: 0.3,
      movers: [
        { name: "Puck", velocity: [8, 0, 0], radius: 10, trail: 6 },
        { name: "Half lifted", velocity: [8, 0, 0], forces: [[0, 0, 4.9]], radius: 10, trail: 6 },
      ],
      events: [{ when: "speed <= 0", color: "#e11d48" }],
    },
    { view: "side", loop: 7 },
  ),
  example("Empty", { ground: true, restitution: 0.6 }, {}),
];
