//! Deterministic boid flock and epidemic models with an exact SIMD neighbour search.
