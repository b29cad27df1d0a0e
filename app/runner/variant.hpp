#pragma once

#include <functional>
#include "options.hpp"

namespace overrun::runner {

/// One way to do a kernel's work. The functions own the data that they use.
struct Variant {
  std::string name;
  std::string offset;  // empty where there are no offsets
  double bytes = 0;    // the least that must move through memory; 0 if that says nothing
  std::function<void()> reset = [] {};  // before each run, untimed; poisons the output
  std::function<void()> run;
  std::function<std::string()> check;  // what is wrong with the last run's output, if anything
  std::string obstacle;                // why it cannot run
  bool is_baseline = false;            // a vendor's library
};

using Variants = std::vector<Variant>;

/// What the user asked for.
struct Request {
  Options options;
  std::vector<std::string> offsets;
};

/// For `check`.
std::string mismatch(const double* actual, const std::vector<double>& expected, double tolerance);

}  // namespace overrun::runner
