export type Vector = [x: number, y: number, z: number];
/** One formula for each of x, y and z. A blank one is 0. */
export type Formulas = [x: string | number, y: string | number, z: string | number];
/** A mover's id or name. */
export type MoverKey = number | string;
/** Numbers may also be given as the text that someone typed, such as "10 m" or "1/2". */
type Typed<T> = { [Key in keyof T]?: T[Key] | string };

/** What a refused call rejects with. Nothing was changed. */
export interface MechanicsError extends Error {
  /** The value at fault, such as "mass" or "forces[0][2]". */
  key?: string;
  /** In a formula, counted from 1. */
  column?: number;
  /** The message without the key and the column. */
  reason: string;
}

export interface SceneSettings {
  gravity: number;
  dt: number;
  ground: boolean;
  friction: number;
  restitution: number;
  /** Numbers that formulas use by name. Setting it replaces them all. */
  constants: Record<string, number | string>;
}

export interface ViewSettings {
  view: "side" | "above" | "perspective";
  /** Degrees, in perspective. */
  yaw: number;
  pitch: number;
  zoom: number;
  /** Pixels per metre, and the point in the middle. Null fits the run. */
  scale: number | null;
  center: Vector | null;
  /** Whether dragging turns the perspective view. */
  orbit: boolean;
  arrows: boolean;
  grid: boolean;
  /** Scene seconds per real second. */
  speed: number;
  /** Start again after this many seconds; 0 never does. */
  loop: number;
}

export interface MoverSettings {
  name: string;
  mode: "dynamic" | "kinematic";
  /** At the launch. */
  position: Vector;
  velocity: Vector;
  mass: number;
  forces: Formulas[];
  path: Formulas;
  /** Any CSS colour. It reads back as #rrggbb. */
  color: string;
  /** Pixels. */
  radius: number;
  /** Seconds. */
  trail: number;
}

export interface EventSettings {
  /** Such as "z <= 0 and speed > 2". */
  when: string;
  /** Left out, the event watches every mover. */
  mover?: MoverKey | null;
  pause?: boolean;
  color?: string | null;
  /** Once for each mover, which is the default, or each time. */
  once?: boolean;
}

export interface Crossing {
  event: number;
  mover: number;
  name: string;
  /** On the scene's clock. */
  time: number;
  /** Seconds since the mover's launch. */
  age: number;
  position: Vector;
  velocity: Vector;
}

export interface SceneState extends SceneSettings {
  constants: Record<string, number>;
  time: number;
  paused: boolean;
  /** `cell` is the side of a grid square, in metres. */
  view: ViewSettings & { cell: number };
  movers: (MoverSettings & {
    id: number;
    now: { position: Vector; velocity: Vector; speed: number; color: string };
  })[];
  /** `mover` and `fired` hold names. `hint` says why an event can never act. */
  events: (EventSettings & { id: number; fired?: string[]; hint?: string })[];
}

/**
 * `energy` is kinetic plus m·g·z. `work` is that of the force formulas, since the launch. `stored`
 * is their potential energy, and `total` is `energy` plus `stored`.
 */
export type Series = Record<
  | "t"
  | "x"
  | "y"
  | "z"
  | "vx"
  | "vy"
  | "vz"
  | "speed"
  | "kinetic"
  | "potential"
  | "energy"
  | "work"
  | "stored"
  | "total",
  Float64Array
>;

/** How a formula was read, or else why it was not. */
export interface Reading {
  /** With every sign and bracket written out. */
  reading?: string;
  /** Where it may not mean what its author thinks. */
  notes?: string[];
  /** The constants in it. */
  uses?: string[];
  /** What a number comes to. */
  value?: number;
  reason?: string;
  column?: number;
  /** The name of a constant that would mend it. */
  constant?: string;
}

export interface SceneHandle {
  set(changes: Typed<SceneSettings>): Promise<void>;
  setView(changes: Typed<ViewSettings>): Promise<void>;
  /** Gives the mover's id. */
  addMover(settings?: Typed<MoverSettings>): Promise<number>;
  /** A new `position` or `velocity` launches it again. Anything else leaves it in flight. */
  setMover(mover: MoverKey, changes: Typed<MoverSettings>): Promise<void>;
  /** Change where it is now, and leave its launch as it is. */
  placeMover(mover: MoverKey, now: { position?: Vector; velocity?: Vector }): Promise<void>;
  removeMover(mover: MoverKey): Promise<void>;
  /** Gives the event's id. */
  addEvent(event: EventSettings, call?: (crossing: Crossing) => void): Promise<number>;
  /** It may then fire again. */
  setEvent(id: number, changes: Partial<EventSettings>): Promise<void>;
  removeEvent(id: number): Promise<void>;
  pause(): Promise<void>;
  resume(): Promise<void>;
  /** Advance by steps of `dt`, paused or not. An event that pauses ends it early. */
  step(steps?: number): Promise<void>;
  /** Back to time 0. A scene that you paused stays paused. */
  reset(): Promise<void>;
  /** Remove every mover and event. */
  clear(): Promise<void>;
  state(): Promise<SceneState>;
  /** The whole run or its last `seconds`, as about `points` rows and the extremes between. */
  series(mover: MoverKey, points?: number, seconds?: number): Promise<Series>;
  /** JSON text. With the lab's own settings, the file also holds the plots. */
  save(lab?: object): Promise<string>;
  load(file: string | Blob): Promise<void>;
  /** Take a file's settings, and go on with the run. Events get new ids. */
  revise(file: string): Promise<void>;
  csv(): Promise<string>;
  /** The first mistake in a formula or a condition, or null. */
  check(
    text: string,
    kind?: "formula" | "condition",
  ): Promise<{ column: number; reason: string } | null>;
  /** A number is read as `setting` reads it, such as "mass" or "constants/k". */
  read(text: string, kind?: "formula" | "condition" | "number", setting?: string): Promise<Reading>;
  /** Gives the function that stops listening. */
  on(kind: "crossing", listener: (crossing: Crossing) => void): () => void;
  on(kind: "problem", listener: (message: string) => void): () => void;
}

/** Pixels from the canvas's top left, and pixels per step. */
export interface NodeSettings {
  x: number;
  y: number;
  vx: number;
  vy: number;
  radius: number;
  mass: number;
  damping: number;
  gravity: number;
  restitution: number;
  /** Whether it collides with other solid nodes. */
  solid: boolean;
  pinned: boolean;
  color: string;
}

export interface SpringSettings {
  length: number;
  stiffness: number;
  direction: "live" | "fixed";
  /** Whether a node at the far end is pulled too. */
  mutual: boolean;
  drawn: boolean;
  color: string | null;
}

/** A node's id, a point, or the pointer. */
export type SpringTarget = number | [x: number, y: number] | "pointer";

/** Springs and balls on the canvas. They bounce off its edges, and can be dragged. */
export interface RigHandle {
  /** Each of these gives the id of what it adds. */
  addNode(settings?: Typed<NodeSettings>): Promise<number>;
  addBall(settings?: Typed<NodeSettings>): Promise<number>;
  addSpring(node: number, to: SpringTarget, settings?: Typed<SpringSettings>): Promise<number>;
  chain(nodes: number[], settings?: Typed<SpringSettings>): Promise<number[]>;
  ring(nodes: number[], settings?: Typed<SpringSettings>): Promise<number[]>;
  /** Change a node or a spring. */
  set(
    id: number,
    changes: Typed<NodeSettings | SpringSettings> & { to?: SpringTarget },
  ): Promise<void>;
  /** Null is the canvas. */
  setBounds(box: [left: number, top: number, width: number, height: number] | null): Promise<void>;
  drag(node: number, x: number, y: number): Promise<void>;
  release(node: number): Promise<void>;
  remove(id: number): Promise<void>;
  clear(): Promise<void>;
  nodes(): Promise<{ id: number; x: number; y: number; vx: number; vy: number }[]>;
}

export interface MotionMethods {
  /** The scene of a `data-scene` element. With none given, the field's first, or a new one. */
  scene(element?: Element): Promise<SceneHandle>;
  rig(): Promise<RigHandle>;
}
