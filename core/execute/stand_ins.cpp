#include "execute/stand_ins.hpp"
#include <algorithm>
#include <array>
#include "model/case_name.hpp"

namespace overrun {
namespace {

struct StandIn {
  const char* kernel;
  const char* families;  // parts of names, in lower case
};

/// The first that fits is taken.
constexpr std::array stand_ins{
    StandIn{"spmv", "spmv matvec"},
    StandIn{"block_gauss_seidel", "block_gauss_seidel bsr_gauss_seidel"},
    StandIn{"gauss_seidel", "gauss_seidel"},
    StandIn{"spgemm", "spgemm"},
    StandIn{"trsv", "trsv"},
    StandIn{"graph_color_d2", "color_d2 color_distance2"},
    StandIn{"scatter_add", "scatterview scatter_view"},
    StandIn{"hash_insert", "unorderedmap unordered_map"},
    StandIn{"bitset", "bitset"},
    StandIn{"nested_reduce", "nested_parallelism"},
    StandIn{"strided_copy", "view_copy deep_copy"},
    StandIn{"copy", ""},
};

}  // namespace

Names kernel_names() {
  Names names;
  for (const auto& entry : stand_ins) names.emplace_back(entry.kernel);
  return names;
}

std::optional<std::string> kernel_for(std::string_view name) {
  const auto wanted = lower(name);
  if (has(kernel_names(), wanted)) return wanted;
  for (const auto& entry : stand_ins) {
    if (std::ranges::any_of(split(entry.families, " "),
                            [&](const auto& part) { return contains(wanted, part); }))
      return entry.kernel;
  }
  return std::nullopt;
}

std::vector<RunnerMismatch> mismatches(const RunnerInfo& runner, const std::string& case_name,
                                       const Facets& build) {
  std::vector<RunnerMismatch> found;
  // A case's suite says where it runs: a CUDA build has serial cases too.
  auto backend = backend_of_suite(case_name);
  if (backend.empty()) backend = facet(build, "backend");
  if (!backend.empty() && backend != lower(runner.backend))
    found.push_back({RunnerMismatch::Setting::backend, backend, runner.backend});

  const auto mode = facet(build, "mode");
  if (!mode.empty() && (mode == "debug") != (runner.mode == "debug"))
    found.push_back({RunnerMismatch::Setting::mode, mode, runner.mode});
  return found;
}

}  // namespace overrun
