"""Trace elementwise numpy into WebAssembly SIMD loops, or run it as numpy."""
