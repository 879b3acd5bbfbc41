// Seeded noise that is the same with every compiler and standard library.
#pragma once

#include <cmath>
#include <cstdint>

#include "common/pose.hpp"

namespace daslam {

// SplitMix64 (Steele, Lea and Flood, 2014).
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) { state_ = bits(); }

  std::uint64_t bits() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }
  // In (0, 1).
  double uniform() { return (static_cast<double>(bits() >> 12) + 0.5) * 0x1p-52; }
  double gaussian() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * kPi * uniform());
  }

 private:
  std::uint64_t state_;
};

// Zero mean and unit variance from a counter, for vector loops: the sum of a hash's four bytes,
// which is close to Gaussian out to its limit of 3.45 sigma.
inline float bell_noise(std::uint32_t counter) {
  std::uint32_t h = counter;
  h = (h ^ (h >> 16)) * 0x85ebca6bu;  // MurmurHash3's finaliser
  h = (h ^ (h >> 13)) * 0xc2b2ae35u;
  h ^= h >> 16;
  const std::uint32_t pairs = (h & 0x00ff00ffu) + (h >> 8 & 0x00ff00ffu);
  return static_cast<float>(static_cast<int>((pairs & 0xffffu) + (pairs >> 16)) - 510) *
         (1 / 147.8f);
}

}  // namespace daslam
