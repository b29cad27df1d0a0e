#pragma once

#include "model/facets.hpp"
#include "model/replay.hpp"

// Which of Overrun's kernels stands in for a project's case, and how faithfully.
namespace overrun {

Names kernel_names();
/// The kernel that stands in for a case's family. There is none for a relative, such as `bsr_spmv`.
std::optional<std::string> kernel_for(std::string_view name);

/// A setting in which a runner differs from the case, so that its times say little about it.
struct RunnerMismatch {
  enum class Setting { backend, mode };

  Setting setting = Setting::backend;
  std::string of_case;
  std::string of_runner;
};

std::vector<RunnerMismatch> mismatches(const RunnerInfo& runner, const std::string& case_name,
                                       const Facets& build);

}  // namespace overrun
