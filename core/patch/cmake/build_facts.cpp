#include "patch/cmake/build_facts.hpp"

#include "base/pattern.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <set>

namespace overrun {
namespace {

Names words_of(const BuildRule& build) {
  return split(lower(build.match), "-_ /,=+");
}

bool share_any(const Names& a, const Names& b) {
  return std::ranges::any_of(a, [&](const std::string& value) { return has(b, value); });
}

std::string is_one_of(std::string_view variable, const Names& values) {
  if (values.size() == 1) return fmt::format("{} STREQUAL \"{}\"", variable, values.front());
  return fmt::format("{} MATCHES \"^({})$\"", variable, join(values, "|"));
}

/// The values that a variable may have in a build. None if its facets do not say.
using PossibleValues = Names (*)(const BuildRule&);

void add_value_fact(std::vector<BuildFact>& facts, const BuildRule& build,
                    std::string_view variable, PossibleValues values_in, bool is_stated) {
  const auto own = values_in(build);
  if (own.empty()) return;
  const auto rules_out = [own, values_in](const BuildRule& other) {
    const auto theirs = values_in(other);
    return !theirs.empty() && !share_any(own, theirs);
  };
  facts.push_back({is_one_of(variable, own), rules_out, is_stated});
}

/// People call any optimised build "release".
Names build_types(const BuildRule& build) {
  const auto mode = facet(build.facets, "mode");
  if (mode == "debug") return {"DEBUG"};
  if (mode == "opt" || mode == "release-debug") return {"RELEASE", "RELWITHDEBINFO", "MINSIZEREL"};
  return {};
}

/// For telling "Release" from "RelWithDebInfo", where a project has both.
Names spelt_build_type(const BuildRule& build) {
  if (facet(build.facets, "mode") != "opt") return {};
  for (const auto* type : {"relwithdebinfo", "minsizerel", "release"}) {
    if (has(words_of(build), type)) return {upper(type)};
  }
  return {};
}

Names compiler_ids(const BuildRule& build) {
  static const std::map<std::string, Names> ids{{"gnu", {"GNU"}},
                                                {"gcc", {"GNU"}},
                                                {"clang", {"Clang", "AppleClang"}},
                                                {"llvm", {"Clang", "AppleClang"}},
                                                {"intel", {"Intel", "IntelLLVM"}},
                                                {"icc", {"Intel"}},
                                                {"icx", {"IntelLLVM"}},
                                                {"icpx", {"IntelLLVM"}},
                                                {"msvc", {"MSVC"}},
                                                {"xl", {"XL", "XLClang"}},
                                                {"pgi", {"PGI", "NVHPC"}},
                                                {"nvhpc", {"NVHPC"}}};
  const auto compiler = facet(build.facets, "compiler");
  const auto found = ids.find(compiler.substr(0, compiler.find('-')));
  return found == ids.end() ? Names() : found->second;
}

/// Empty unless it is written as CMake would: `1020` may mean 10.2.0.
std::string plain_version(const std::string& version) {
  static const Pattern plain(R"(^(?:\d{1,2}|\d{1,4}(?:\.\d+)+)$)");
  return plain.find(version) ? version : "";
}

std::string compiler_version(const BuildRule& build) {
  const auto compiler = facet(build.facets, "compiler");
  const auto dash = compiler.find('-');
  // The other compilers are sold under numbers that they do not report.
  const bool reports_it = share_any(compiler_ids(build), {"GNU", "Clang", "NVHPC"});
  return reports_it && dash != std::string::npos ? plain_version(compiler.substr(dash + 1)) : "";
}

/// Toolkits report another third number than the one that they are installed under.
std::string cuda_version(const BuildRule& build) {
  auto numbers = split(plain_version(facet(build.facets, "cuda")), ".");
  numbers.resize(std::min<std::size_t>(numbers.size(), 2));
  return join(numbers, ".");
}

void add_version_fact(std::vector<BuildFact>& facts, const BuildRule& build,
                      std::string_view variable, std::string (*version_in)(const BuildRule&)) {
  const auto own = version_in(build);
  if (own.empty()) return;
  const auto rules_out = [own, version_in](const BuildRule& other) {
    const auto theirs = version_in(other);
    // `12` may be `12.3`.
    return !theirs.empty() && !(theirs + ".").starts_with(own + ".") &&
           !own.starts_with(theirs + ".");
  };
  facts.push_back({fmt::format("{} MATCHES \"^{}([.]|$)\"", variable, replace_all(own, ".", "[.]")),
                   rules_out, true});
}

/// A name that describes its build, with no word for a GPU, is taken to mean that it has no CUDA.
bool lacks_cuda(const BuildRule& build) {
  static const Pattern gpu_word(
      R"((?:^|[^o])gpu|nvidia|nvcc|nvhpc|kepler|pascal|volta|ampere|hopper|\b(?:gh|[abhpv])[12]00\b|\bk80\b|\bctk)");
  const bool describes_itself =
      build.facets.contains("compiler") || build.facets.contains("backend");
  return describes_itself && !build.facets.contains("cuda") &&
         !gpu_word.find(replace_all(lower(build.match), "_", "-"));
}

bool has_cuda(const BuildRule& build) {
  return build.facets.contains("cuda");
}

/// Otherwise CMake knows no compiler in the top folder.
bool enables_a_language(const Checkout& checkout) {
  static const Pattern without_languages(R"((?i:project)\s*\([^)]*\bNONE\b)");
  static const Pattern enables_later(R"((?i)\b(?:enable_language|tribits_project)\s*\()");
  const auto top = checkout.read("CMakeLists.txt").value_or("");
  return !without_languages.find(top) || enables_later.find(top);
}

struct BuildOption {
  std::string variable_ending;  // a regular expression
  Names on_words;
  Names off_words;
  bool is_backend = false;  // then a name that gives only other backends means that it is off
};

const std::vector<BuildOption>& build_options() {
  static const std::vector<BuildOption> options{
      {"OPENMP|OMP", {"openmp", "omp"}, {"noomp", "noopenmp"}, true},
      {"HIP", {"hip", "rocm"}, {"nohip"}, true},
      {"SYCL", {"sycl"}, {"nosycl"}, true},
      {"THREADS", {"threads", "pthread"}, {}, true},
      {"MPI", {"mpi", "openmpi", "mpich"}, {"nompi"}},
      {"COMPLEX", {"complex"}, {"nocomplex"}},
      {"SHARED_LIBS", {"shared"}, {"static"}},
  };
  return options;
}

/// Empty if the name does not say.
std::optional<bool> is_on(const BuildOption& option, const BuildRule& build) {
  const auto words = words_of(build);
  if (share_any(words, option.off_words)) return false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!has(option.on_words, words[i])) continue;
    const bool is_denied =
        (i > 0 && words[i - 1] == "no") || (i + 1 < words.size() && words[i + 1] == "off");
    return !is_denied;
  }
  // CUDA builds often have a host backend too, without saying so.
  const auto backend = facet(build.facets, "backend");
  if (!option.is_backend || backend.empty() || backend == "cuda") return std::nullopt;
  if (has(option.on_words, backend)) return true;
  if (backend == "serial") return false;
  return std::nullopt;
}

/// The one variable by which the checkout switches an option. Empty if there are none or several.
std::string variable_of(const BuildOption& option, const Checkout& checkout) {
  if (option.variable_ending == "SHARED_LIBS") return "BUILD_SHARED_LIBS";
  const auto name = fmt::format(R"(\w*(?:ENABLE|BUILD|USE|WITH)_(?:{})\b)", option.variable_ending);
  const Pattern declared(fmt::format(R"((?i:option)\s*\(\s*({}))", name).c_str());
  const Pattern of_kokkos(
      fmt::format(R"(\b(Kokkos_ENABLE_(?:{}))\b)", option.variable_ending).c_str());
  auto files = checkout.find_holding("cmake", "*.cmake", "_");
  files.emplace_back("CMakeLists.txt");
  for (const auto* pattern : {&declared, &of_kokkos}) {
    std::set<std::string> found;
    for (const auto& file : files) {
      const auto text = checkout.read(file).value_or("");
      re2::StringPiece rest(text);
      for (std::string variable; RE2::FindAndConsume(&rest, *pattern, &variable);)
        found.insert(variable);
    }
    if (!found.empty()) return found.size() == 1 ? *found.begin() : "";
  }
  return "";
}

}  // namespace

std::vector<BuildFact> toolchain_facts(const BuildRule& build, const Checkout& checkout) {
  std::vector<BuildFact> facts;
  add_value_fact(facts, build, "OVERRIDES_BUILD_TYPE", build_types, true);
  if (enables_a_language(checkout)) {
    add_value_fact(facts, build, "OVERRIDES_COMPILER", compiler_ids, true);
    add_version_fact(facts, build, "OVERRIDES_COMPILER_VERSION", compiler_version);
  }
  add_version_fact(facts, build, "OVERRIDES_CUDA_VERSION", cuda_version);
  if (has_cuda(build))
    facts.push_back({"OVERRIDES_CUDA_VERSION", lacks_cuda, cuda_version(build).empty()});
  if (lacks_cuda(build)) facts.push_back({"NOT OVERRIDES_CUDA_VERSION", has_cuda});
  add_value_fact(facts, build, "OVERRIDES_BUILD_TYPE", spelt_build_type, false);
  return facts;
}

std::vector<BuildFact> option_facts(const BuildRule& build, const Checkout& checkout) {
  std::vector<BuildFact> facts;
  for (const auto& option : build_options()) {
    const auto own = is_on(option, build);
    if (!own) continue;
    const auto variable = variable_of(option, checkout);
    if (variable.empty()) continue;
    const auto rules_out = [&option, own](const BuildRule& other) {
      return is_on(option, other) == !*own;
    };
    // A variable that is not defined here may be on in a subfolder. CMake's own is simply off then.
    auto condition = variable;
    if (!*own)
      condition = variable == "BUILD_SHARED_LIBS"
                      ? "NOT " + variable
                      : fmt::format("DEFINED {0} AND NOT {0}", variable);
    facts.push_back({condition, rules_out});
  }
  return facts;
}

}  // namespace overrun
