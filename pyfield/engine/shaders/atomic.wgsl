// For shaders in which several threads add to one entry.
@group(0) @binding(0) var<storage, read_write> memory: array<atomic<u32>>;

fn bits(at: u32) -> u32 { return atomicLoad(&memory[at]); }
fn put(at: u32, value: u32) { atomicStore(&memory[at], value); }

// WGSL adds only integers atomically.
fn deposit(at: u32, amount: f32) {
  if (amount == 0) { return; }
  var seen = bits(at);
  loop {
    let tried = atomicCompareExchangeWeak(&memory[at], seen, as_bits(as_float(seen) + amount));
    if (tried.exchanged) { return; }
    seen = tried.old_value;
  }
}
