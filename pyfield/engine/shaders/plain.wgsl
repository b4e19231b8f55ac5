@group(0) @binding(0) var<storage, read_write> memory: array<u32>;

fn bits(at: u32) -> u32 { return memory[at]; }
fn put(at: u32, value: u32) { memory[at] = value; }
