#include "execute/stand_ins.hpp"
#include <algorithm>
#include <array>
#include "frameworks/case_vocabulary.hpp"

namespace overrun {
namespace {

struct StandIn {
  const char* kernel;
  const char* families;  // whole names, as `algorithm_of` gives them
};

constexpr std::array stand_ins{
    StandIn{"spmv", "spmv matvec"},
    StandIn{"block_gauss_seidel",
            "block_gauss_seidel block_gauss_seidel_rank1 bsr_gauss_seidel bsr_gauss_seidel_rank1"},
    StandIn{"gauss_seidel",
            "gauss_seidel gauss_seidel_symmetric_rank1 gauss_seidel_asymmetric_rank1"},
    StandIn{"spgemm", "spgemm"},
    StandIn{"trsv", "trsv trsv_mv sptrsv"},
    StandIn{"graph_color_d2", "color_d2 color_distance2"},
    StandIn{"scatter_add", "scatterview scatter_view"},
    StandIn{"hash_insert", "unorderedmap_insert unordered_map_insert"},
    StandIn{"bitset", "bitset"},
    StandIn{"nested_reduce", "nested_parallelism triple_nested_parallelism"},
    StandIn{"strided_copy", "view_copy view_copy_tests"},
    StandIn{"copy", ""},
};

/// A case's family in lower case, without its suite and its package.
std::string algorithm_of(std::string_view name) {
  auto family =
      lower(split_case_name(contains(name, ".") ? std::string(name) : "suite." + std::string(name))
                .family);
  family.erase(0, family.find('.') + 1);
  for (const std::string_view package : {"sparse_", "graph_", "graph_"}) {
    if (family.starts_with(package)) family.erase(0, package.size());
  }
  return family;
}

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
    if (has(split(entry.families, " "), algorithm_of(name))) return entry.kernel;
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
