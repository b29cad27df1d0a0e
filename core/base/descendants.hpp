#pragma once

#include "base/process.hpp"

namespace overrun {

/// Ends all that some programs started, even what left their process group, as daemons and MPI
/// ranks do. It knows them by a variable that they inherit.
class Descendants {
 public:
  Descendants();
  /// Kills those that still run.
  ~Descendants();
  Descendants(const Descendants&) = delete;
  Descendants& operator=(const Descendants&) = delete;

  void adopt(ProcessRequest& request) const { request.environment[variable_] = "1"; }

 private:
  std::string variable_;
};

}  // namespace overrun
