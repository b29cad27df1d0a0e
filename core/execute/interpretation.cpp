#include <algorithm>
#include <array>
#include "execute/replay.hpp"
#include "frameworks/frameworks.hpp"

// From a case to a kernel, and from measurements to words.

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

/// A case's suite says where it runs: a CUDA build has serial cases too.
std::string backend_of(const std::string& case_name, const Facets& build) {
  const auto backend = backend_of_suite(case_name);
  return backend.empty() ? facet(build, "backend") : backend;
}

bool same_run(const Measurement& a, const Measurement& b) {
  return std::tie(a.runner, a.sizes, a.started) == std::tie(b.runner, b.sizes, b.started);
}

std::string offset_verdict(const Measurement& narrow, const Measurement& wide) {
  const double ratio = *wide.seconds / *narrow.seconds;
  if (!narrow.low || !narrow.high || !wide.low || !wide.high)
    return fmt::format("size_t takes {:.2f} times as long as int, from too few samples to tell",
                       ratio);
  const double low = *wide.low / *narrow.high;
  const double high = *wide.high / *narrow.low;
  return fmt::format("size_t takes {:.2f} ({:.2f} to {:.2f}) times as long as int, so {}", ratio,
                     low, high,
                     low > 1.1 || high < 1 / 1.1     ? "the offset type matters"
                     : high <= 1.1 && low >= 1 / 1.1 ? "they are within 10%"
                                                     : "it is unclear whether they differ by 10%");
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
    if (std::ranges::any_of(split(entry.families, " "),
                            [&](const auto& part) { return contains(wanted, part); }))
      return entry.kernel;
  }
  return std::nullopt;
}

Names mismatches(const RunnerInfo& runner, const std::string& case_name, const Facets& build) {
  Names warnings;
  if (const auto backend = backend_of(case_name, build);
      !backend.empty() && backend != lower(runner.backend))
    warnings.push_back(fmt::format("The case ran on the {} backend, but this runner uses {}.",
                                   backend, runner.backend));
  if (const auto mode = facet(build, "mode");
      !mode.empty() && (mode == "debug") != (runner.mode == "debug"))
    warnings.push_back(
        fmt::format("The case ran in {} mode, but this runner is built in {} mode; that alone can "
                    "change times tenfold.",
                    mode, runner.mode));
  return warnings;
}

Names conclusions(const std::vector<Measurement>& measurements) {
  Names sentences;
  for (const auto& ours : measurements) {
    if (!ours.seconds || ours.is_baseline || ours.offset == "size_t") continue;
    const Measurement* best = nullptr;
    Names parts;
    for (const auto& other : measurements) {
      if (!other.seconds || !same_run(ours, other)) continue;
      if (other.is_baseline && (best == nullptr || other.seconds < best->seconds)) best = &other;
      if (other.offset == "size_t" && other.variant == ours.variant)
        parts.push_back(offset_verdict(ours, other));
    }
    if (best != nullptr)
      parts.push_back(fmt::format("the stand-in has {:.2f} times the speed of {}",
                                  *best->seconds / *ours.seconds, best->variant));
    if (!parts.empty())
      sentences.push_back(fmt::format("{} on {} ({}): {}.", ours.runner, ours.ran_on.device,
                                      ours.sizes, join(parts, "; ")));
  }
  return sentences;
}

}  // namespace overrun
