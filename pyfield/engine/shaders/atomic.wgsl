// For shaders in which several threads add to one entry.
@group(0) @binding(0) var<storage, read_write> memory: array<atomic<u32>>;

fn bits(at: u32) -> u32 { return atomicLoad(&memory[at]); }
fn put(at: u32, value: u32) { atomicStore(&memory[at], value); }

// WGSL adds only integers atomically. So a thread takes what is there, and puts it back with its own
// amount. Many threads at one entry then pool their amounts, where a compare-and-swap would let one
// through at a time and could hang the GPU.
fn deposit(at: u32, amount: f32) {
  var carried = as_bits(amount);
  while ((carried << 1) != 0) {
    let sum = as_float(carried) + as_float(atomicExchange(&memory[at], 0));
    carried = atomicExchange(&memory[at], as_bits(sum));
  }
}
