// Marks a function whose loops over pixels are compiled for AVX2 as well, and chosen at run time. Each pixel
// gets the same operations either way, so the pictures are the same on every machine.
#pragma once

// The choice is made before ThreadSanitizer has started, which would crash it.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define VOXWATCH_WIDE_LOOPS [[gnu::target_clones("avx2", "default")]]
#else
#define VOXWATCH_WIDE_LOOPS
#endif
