// The pointer over the stage, in the field's coordinates.

export class Pointer {
  /** @type {[x: number, y: number, pressed: boolean] | null} */
  state = null;
  #drag = [0, 0];

  /** @param {HTMLElement} stage @param {{ size: number[] }} screen @param {() => void} onDrag */
  constructor(stage, screen, onDrag) {
    /** @param {PointerEvent} event */
    const follow = ({ clientX, clientY, buttons }) => {
      const { left, top, width } = stage.getBoundingClientRect();
      const scale = screen.size[0] / width;
      const [x, y] = [(clientX - left) * scale, (clientY - top) * scale];
      if (this.state?.[2] && buttons) {
        this.#drag = [this.#drag[0] + x - this.state[0], this.#drag[1] + y - this.state[1]];
        onDrag();
      }
      this.state = [x, y, buttons > 0];
    };
    stage.onpointerdown = (event) => {
      stage.setPointerCapture(event.pointerId);
      follow(event);
    };
    stage.onpointermove = stage.onpointerup = follow;
    stage.onpointerleave = () => {
      this.state = null;
    };
  }

  /** How far it was dragged since the last call. */
  takeDrag() {
    const drag = this.#drag;
    this.#drag = [0, 0];
    return drag;
  }
}
