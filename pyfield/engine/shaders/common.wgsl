// What every shader calls. Addresses count words. `bits` and `put` come from atomic.wgsl or plain.wgsl,
// and RECORD_VECTORS from the loader.

@group(1) @binding(0) var<uniform> record: array<vec4u, RECORD_VECTORS>;
// The record of the next dispatch, which takes the values that are the same for all its rows. A
// dispatch that prepares none has one word here, in which a search counts its pairs.
@group(1) @binding(1) var<storage, read_write> prepared: array<atomic<u32>>;
var<private> pairs_met: u32;
var<private> has_given_up: bool;
var<workgroup> shares: array<f32, THREADS>;

const NONE = ~0u;

fn word(place: u32) -> u32 { return record[place >> 2][place & 3]; }
fn as_float(value: u32) -> f32 { return bitcast<f32>(value); }
fn as_bits(value: f32) -> u32 { return bitcast<u32>(value); }
fn number(at: u32) -> f32 { return as_float(bits(at)); }
fn store(at: u32, value: f32) { put(at, as_bits(value)); }
fn field(entry: u32) -> f32 { return number(word(FIELD) + entry); }

// A compiler may assume that there is no NaN, so this goes by the bits.
fn is_nan(value: f32) -> bool { return (as_bits(value) & 0x7fffffff) > 0x7f800000; }
fn copysign(size: f32, sign: f32) -> f32 { return as_float((as_bits(size) & 0x7fffffff) | (as_bits(sign) & 0x80000000)); }
fn least(a: f32, b: f32) -> f32 { return select(a, b, (b < a) | is_nan(b)); }
fn greatest(a: f32, b: f32) -> f32 { return select(a, b, (b > a) | is_nan(b)); }

// A GPU's division may be off in its last bits, which must not make 6 % 3 come to 3.
fn quotient(a: f32, b: f32) -> f32 {
  let whole = trunc(abs(a / b));
  let rest = abs(a) - whole * abs(b);
  return (whole + f32(rest >= abs(b)) - f32(rest < 0)) * select(1f, -1f, (a < 0) != (b < 0));
}

// A record may hold the headers of several passes. This one starts at `at`.
fn is_open_at(at: u32) -> bool { return (bits(word(at + WHEN)) << 1) != 0; }
fn is_open() -> bool { return is_open_at(0); }
fn end_row() -> u32 { return select(0, u32(number(word(END_ROW))), is_open()); }
fn stride() -> u32 { return word(GROUPS) * THREADS; }

// Only the first thread of the workgroup gets the total.
fn group_sum(share: f32, thread: u32) -> f32 {
  workgroupBarrier();
  shares[thread % THREADS] = share;
  workgroupBarrier();
  var total = 0f;
  for (var i = 0u; i < THREADS && thread % THREADS == 0; i++) { total += shares[i]; }
  return total;
}

fn keep_sum(sum: u32, share: f32, thread: u32) {
  let total = group_sum(share, thread);
  if (thread % THREADS == 0) { store(SPARE + sum * MOST_GROUPS + thread / THREADS, total); }
}

fn whole_sum(sum: u32, thread: u32) -> f32 {
  var share = 0f;
  for (var i = thread; i < word(GROUPS); i += THREADS) { share += number(SPARE + sum * MOST_GROUPS + i); }
  return group_sum(share, thread);
}

// Cells cover the field, and are at least as wide as the largest radius. Each has a linked list.
fn lattice() -> vec2i {
  let size = vec2f(field(WIDTH), field(HEIGHT));
  let room = number(word(END_ROW) + CAPACITY);
  let side = max(number(RADIUS) * 1.001, max(sqrt(size.x * size.y / room), max(size.x, size.y) / room));
  return max(vec2i(size / min(side, 1e9)), vec2i(1));
}

fn cell_of(cells: vec2i, row: u32) -> vec2i {
  var place = vec2f(number(word(NEAR_X) + row) / field(WIDTH), number(word(NEAR_Y) + row) / field(HEIGHT));
  if (field(PERIODIC) > 0) { place = fract(place); }
  return clamp(vec2i(place * vec2f(cells)), vec2i(0), cells - 1);
}

// Three cells side by side take turns, so that a sample of a crowd favours none of them.
struct Walk { cell: vec2i, line: i32, heads: vec3u, in_line: u32, met: u32 }

fn seeks(row: u32) -> bool { return !has_given_up && number(word(SEEKS) + row) != 0; }
fn start_walk(cells: vec2i, row: u32) -> Walk { return Walk(cell_of(cells, row), -2, vec3u(NONE), 0, 0); }

fn first_in(cells: vec2i, own: vec2i, offset: vec2i) -> u32 {
  var cell = own + offset;
  if (field(PERIODIC) > 0) {
    if (any(offset + 1 >= cells)) { return NONE; }
    cell = (cell + cells) % cells;
  }
  if (any(cell < vec2i(0)) || any(cell >= cells)) { return NONE; }
  return bits(word(CELLS) + u32(cell.y * cells.x + cell.x));
}

fn next_neighbour(cells: vec2i, walk: ptr<function, Walk>) -> u32 {
  // Three cells are half as wide again as a run on the CPU.
  let most = word(EXTRA + 1) * 3 / 2;
  while (all((*walk).heads == vec3u(NONE)) || (most > 0 && (*walk).in_line >= most)) {
    (*walk).line++;
    if ((*walk).line > 1) { return NONE; }
    for (var i = 0; i < 3; i++) { (*walk).heads[i] = first_in(cells, (*walk).cell, vec2i(i - 1, (*walk).line)); }
    (*walk).in_line = 0;
  }
  (*walk).in_line++;
  (*walk).met++;
  pairs_met++;
  // A system resets a GPU that is busy for a second or two, so past a limit every thread gives up.
  if (pairs_met % COUNTED_EVERY == 0) {
    if ((*walk).met > MOST_MET) { atomicMax(&prepared[0], MOST_PAIRS); }
    if (atomicAdd(&prepared[0], COUNTED_EVERY) >= MOST_PAIRS) {
      put(TOO_DENSE, 1);
      has_given_up = true;
      return NONE;
    }
  }
  var heads = (*walk).heads;
  while (heads.x == NONE) { heads = heads.yzx; }
  (*walk).heads = vec3u(heads.yz, bits(word(ORDER) + heads.x));
  return heads.x;
}
