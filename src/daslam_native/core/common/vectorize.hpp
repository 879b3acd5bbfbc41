// Helpers for loops that the compiler turns into vector code.
#pragma once

#include <algorithm>
#include <cmath>

// Compiles a function for AVX2 as well, chosen at load time. aarch64 always has NEON.
// Floating-point contraction is off, so every version gives the same bits.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && \
    !defined(__SANITIZE_THREAD__)
#define DASLAM_VECTORIZED __attribute__((target_clones("avx2", "default")))
#else
#define DASLAM_VECTORIZED
#endif

namespace daslam {

// The direction of (x, y) counter-clockwise from the direction `zero`, in turns, within [0, 1].
// `zero` is in [0, 1] too. Branch-free, and good to 2e-5 rad.
inline float bearing_in_turns(float x, float y, float zero) {
  const float ax = std::abs(x), ay = std::abs(y);
  const float t = std::min(ax, ay) / (std::max(ax, ay) + 1e-20f), t2 = t * t;
  // Abramowitz and Stegun, 4.4.47
  float turns =
      t * 0.15915494f *
      (0.9998660f + t2 * (-0.3302995f + t2 * (0.1801410f + t2 * (-0.0851330f + t2 * 0.0208351f))));
  turns = ay > ax ? 0.25f - turns : turns;
  turns = x < 0 ? 0.5f - turns : turns;
  turns = (y < 0 ? 1.0f - turns : turns) - zero;
  return turns < 0 ? turns + 1.0f : turns;
}

// An angle as the `zero` of bearing_in_turns.
inline float in_turns(double radians) {
  const double turns = radians * 0.15915494309189535;
  return static_cast<float>(turns - std::floor(turns));
}

}  // namespace daslam
