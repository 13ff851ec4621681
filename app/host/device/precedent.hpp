#pragma once

// Programs that step through time launch one kernel again and again on new values. If no value from memory can steer
// the kernel's threads, each such launch makes the very accesses of the first, and so has the same findings.

#include "app/host/device/binding.hpp"

namespace gridscope {

/// A precedent is a launch that has been checked in full, and has shown no mistake.
class Precedent {
 public:
  /// Returns nothing if other values could have led to other findings.
  static std::optional<Precedent> of(const CheckedLaunch& checked, const Binding& binding,
                                     const std::vector<Effect>& effects);

  /// Returns whether the launch differs from this one only in the values in its memory.
  bool covers(const Launch& launch, const Binding& binding) const;

  const Findings& findings() const { return findings_; }
  /// The effects have no contents.
  const std::vector<Effect>& effects() const { return effects_; }

  /// The launch is in this one of the run's groups.
  std::size_t group = 0;

 private:
  /// This is all that a launch starts from, but for the values.
  struct Outline {
    Outline(const Launch& launch, const Binding& binding);
    bool operator==(const Outline&) const = default;

    Dim3 grid;
    Dim3 block;
    Count shared_bytes;
    Count shared_limit;
    Capture capture;
    /// Each placement has its region, and its bytes there.
    std::vector<std::pair<record::Region, Range>> places;
  };

  Precedent(Outline outline, Findings findings, std::vector<Effect> effects);

  Outline outline_;
  Findings findings_;
  std::vector<Effect> effects_;
};

}  // namespace gridscope
