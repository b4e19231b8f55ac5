// The actions of routines.py. `engine/gpu.py` lists the functions of each. One that takes a `thread`
// is a dispatch. One that takes `at` runs in a single thread, with its header there in the record.

fn start_counts(at: u32) {
  for (var i = RADIUS; i <= FILLED; i++) { put(i, 0); }
}

fn added(at: u32) -> u32 {
  let room = field(CAPACITY) - field(COUNT);
  return select(0, u32(min(number(word(at + ARGUMENTS)), room)), is_open_at(at));
}

fn append(thread: u32) {
  let phase = u32(field(PHASE) * 16777216) << 8;
  for (var i = thread; i < added(0); i += stride()) {
    let row = u32(field(COUNT)) + i;
    for (var column = TABLE; bits(column) != 0; column += 3) { put(bits(column) + row, bits(column + 1)); }
    let id = bits(word(FIELD) + CREATED) + i;
    put(bits(TABLE) + row, id);
    store(bits(TABLE + 3) + row, f32((phase + id * GOLDEN) >> 8) / 16777216);
  }
}

fn count_appended(at: u32) {
  if (!is_open_at(at)) { return; }
  let amount = added(at);
  put(word(FIELD) + CREATED, bits(word(FIELD) + CREATED) + amount);
  store(word(FIELD) + FIRST_NEW, field(COUNT));
  store(word(FIELD) + COUNT, field(COUNT) + f32(amount));
}

fn is_flagged(row: u32) -> bool { return bits(word(ARGUMENTS) + row) != 0; }

// The last particles move into the gaps, so that no other has to move.
fn count_dead(thread: u32) {
  var dead = 0u;
  for (var row = thread; row < end_row(); row += stride()) { dead += u32(is_flagged(row)); }
  if (dead > 0) { atomicAdd(&memory[DEAD], dead); }
}

fn list_gaps(thread: u32) {
  for (var row = thread; row < end_row() - bits(DEAD); row += stride()) {
    if (is_flagged(row)) { put(word(GAPS) + atomicAdd(&memory[LISTED], 1), row); }
  }
}

fn fill_gaps(thread: u32) {
  for (var row = end_row() - bits(DEAD) + thread; row < end_row(); row += stride()) {
    if (is_flagged(row)) { continue; }
    let gap = bits(word(GAPS) + atomicAdd(&memory[FILLED], 1));
    for (var column = TABLE; bits(column) != 0; column += 3) { put(bits(column) + gap, bits(bits(column) + row)); }
  }
}

fn count_removed(at: u32) {
  if (!is_open_at(at)) { return; }
  store(word(FIELD) + COUNT, field(COUNT) - f32(bits(DEAD)));
  store(word(FIELD) + SORTED, field(SORTED) + 1);
  put(word(at + WHEN), 0);
}

fn reset(thread: u32) {
  for (var row = thread; row < end_row(); row += stride()) {
    if (!is_flagged(row)) { continue; }
    for (var column = TABLE; bits(column) != 0; column += 3) {
      if (bits(column + 2) != 0) { put(bits(column) + row, bits(column + 1)); }
    }
  }
}

// To rank, each thread takes a stretch of rows, and has a count of its own for each key.
fn stretch(thread: u32) -> vec2u {
  return min(vec2u(thread, thread + 1) * (end_row() / STRETCHES + 1), vec2u(end_row()));
}

fn key_of(row: u32) -> u32 { return u32(clamp(i32(number(word(ARGUMENTS) + row)), 0, i32(RANK_KEYS) - 1)); }

fn count_keys(thread: u32) {
  if (!is_open()) { return; }
  for (var key = 0u; key < RANK_KEYS; key++) { put(SPARE + key * STRETCHES + thread, 0); }
  let rows = stretch(thread);
  for (var row = rows.x; row < rows.y; row++) { atomicAdd(&memory[SPARE + key_of(row) * STRETCHES + thread], 1); }
}

fn total_keys(thread: u32) {
  if (thread >= RANK_KEYS || !is_open()) { return; }
  var total = 0u;
  for (var i = 0u; i < STRETCHES; i++) { total += atomicExchange(&memory[SPARE + thread * STRETCHES + i], total); }
  put(SPARE + RANK_KEYS * STRETCHES + thread, total);
}

fn rank(thread: u32) {
  if (!is_open()) { return; }
  var before = 0u;
  for (var key = 1u; key < RANK_KEYS; key++) {
    atomicAdd(&memory[SPARE + key * STRETCHES + thread], before);
    before += bits(SPARE + RANK_KEYS * STRETCHES + key);
  }
  let rows = stretch(thread);
  for (var row = rows.x; row < rows.y; row++) {
    let key = key_of(row);
    let place = atomicAdd(&memory[SPARE + key * STRETCHES + thread], 1) + 1;
    store(word(ARGUMENTS) + row, select(0, f32(place), key > 0));
  }
}

fn log_event(at: u32) {
  let logged = u32(number(word(at + END_ROW)));
  if (!is_open_at(at) || logged >= MOST_EVENTS) { return; }
  let entry = word(at + ARGUMENTS) + EVENT_WORDS * logged;
  store(entry, f32(word(at + ARGUMENTS + 1)));
  for (var i = 1u; i < EVENT_WORDS; i++) { put(entry + i, bits(word(at + ARGUMENTS + 1 + i))); }
  store(word(at + END_ROW), f32(logged + 1));
}

fn tick(at: u32) {
  let steps = bits(word(FIELD) + STEPS) + 1;
  put(word(FIELD) + STEPS, steps);
  store(word(FIELD) + STEP, f32(steps));
  store(word(FIELD) + BEAT, f32(steps & 0xffffff));
}

// Floats above 0 are in the same order as their bits.
fn find_radius(thread: u32) {
  var radius = 0f;
  for (var row = thread; row < end_row(); row += stride()) {
    if (number(word(NEAR) + row) > radius) { radius = number(word(NEAR) + row); }
  }
  if (as_bits(radius) > bits(RADIUS)) { atomicMax(&memory[RADIUS], as_bits(radius)); }
}

fn empty_cells(thread: u32) {
  if (thread == 0) { atomicStore(&prepared[0], 0); }
  let cells = lattice();
  for (var i = thread; i < u32(cells.x * cells.y) && is_open(); i += stride()) { put(word(CELLS) + i, NONE); }
}

fn fill_cells(thread: u32) {
  let cells = lattice();
  for (var row = thread; row < end_row(); row += stride()) {
    if (!(number(word(NEAR) + row) > 0)) { continue; }
    let cell = cell_of(cells, row);
    put(word(ORDER) + row, atomicExchange(&memory[word(CELLS) + u32(cell.y * cells.x + cell.x)], row));
  }
}

// The arguments are where from, where to and how many.
fn copy(thread: u32) {
  for (var i = thread; i < word(ARGUMENTS + 2); i += stride()) { put(word(ARGUMENTS + 1) + i, bits(word(ARGUMENTS) + i)); }
}

// The arguments are a column and its length. Both ends are kept as maxima of integers, which are in
// the order of the floats and in its reverse.
fn find_extremes(thread: u32) {
  var found = vec2u(0);
  for (var row = thread; row < word(ARGUMENTS + 1); row += stride()) {
    let value = bits(word(ARGUMENTS) + row);
    let ordered = select(value | 0x80000000, ~value, value >= 0x80000000);
    if ((value & 0x7fffffff) < 0x7f800000) { found = max(found, vec2u(ordered, ~ordered)); }
  }
  if (found.x > bits(HIGHEST)) { atomicMax(&memory[HIGHEST], found.x); }
  if (found.y > bits(LOWEST)) { atomicMax(&memory[LOWEST], found.y); }
}
