// Particle Life as one would write it for speed in plain JavaScript: a cell list on typed arrays.

/**
 * @param {{ width: number, height: number, count: number, radius: number, likes: number[][],
 *   warm: number, steps: number }} scene
 * @returns {number} milliseconds for one step
 */
export function stepMs({ width, height, count, radius, likes, warm, steps }) {
  const floats = () => new Float32Array(count);
  const [x, y] = [width, height].map((side) => floats().map(() => side * Math.random()));
  const [vx, vy, sortedX, sortedY] = [floats(), floats(), floats(), floats()];
  const species = new Uint8Array(count).map(() => likes.length * Math.random());
  const [sortedSpecies, cellOf, order] = [
    new Uint8Array(count),
    new Int32Array(count),
    new Int32Array(count),
  ];
  const [table, kinds] = [Float32Array.from(likes.flat()), likes.length];
  const [columns, rows] = [width, height].map((side) => Math.floor(side / radius) + 1);
  const starts = new Int32Array(columns * rows + 1);

  function sort() {
    starts.fill(0);
    for (let i = 0; i < count; i++) {
      cellOf[i] = Math.floor(y[i] / radius) * columns + Math.floor(x[i] / radius);
      starts[cellOf[i]]++;
    }
    for (let cell = 1; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
    for (let i = 0; i < count; i++) {
      const place = --starts[cellOf[i]];
      order[place] = i;
      sortedX[place] = x[i];
      sortedY[place] = y[i];
      sortedSpecies[place] = species[i];
    }
  }

  function step() {
    sort();
    const [reach, inverse] = [radius * radius, 1 / radius];
    for (let own = 0; own < count; own++) {
      const i = order[own];
      const [column, row] = [cellOf[i] % columns, Math.floor(cellOf[i] / columns)];
      const px = sortedX[own];
      const py = sortedY[own];
      const liked = kinds * sortedSpecies[own];
      let pushX = 0;
      let pushY = 0;
      for (let near = Math.max(row - 1, 0); near <= Math.min(row + 1, rows - 1); near++) {
        const end = starts[near * columns + Math.min(column + 2, columns)];
        for (let other = starts[near * columns + Math.max(column - 1, 0)]; other < end; other++) {
          const dx = sortedX[other] - px;
          const dy = sortedY[other] - py;
          const squared = dx * dx + dy * dy;
          if (squared >= reach || squared === 0) continue;
          const d = Math.sqrt(squared);
          const r = d * inverse;
          const liking = table[liked + sortedSpecies[other]];
          const pull = r < 0.3 ? 10 * r - 3 : liking * (1 - Math.abs(2 * r - 1.3) * (1 / 0.7));
          const share = (0.1 * pull) / d;
          pushX += share * dx;
          pushY += share * dy;
        }
      }
      vx[i] += pushX;
      vy[i] += pushY;
    }
    for (let i = 0; i < count; i++) {
      const slowed = 12 / Math.max(Math.sqrt(vx[i] * vx[i] + vy[i] * vy[i]), 12);
      x[i] = (x[i] + slowed * vx[i] + width) % width;
      y[i] = (y[i] + slowed * vy[i] + height) % height;
      vx[i] *= 0.8 * slowed;
      vy[i] *= 0.8 * slowed;
    }
  }

  for (let n = 0; n < warm; n++) step();
  const start = performance.now();
  for (let n = 0; n < steps; n++) step();
  return (performance.now() - start) / steps;
}
