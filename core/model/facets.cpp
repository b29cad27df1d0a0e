#include "model/facets.hpp"

#include "base/text.hpp"

namespace overrun {
namespace {

/// `gcc12` as `gcc` and `12`.
std::pair<std::string, std::string> word_and_version(const std::string& word) {
  const auto digit = word.find_first_of("0123456789");
  if (digit == std::string::npos) return {word, ""};
  return {word.substr(0, digit), word.substr(digit)};
}

std::string mode_of(const Names& words) {
  const bool debug = has(words, "debug") || has(words, "dbg");
  const bool opt = has(words, "opt") || has(words, "release") || has(words, "relwithdebinfo") ||
                   has(words, "minsizerel");
  if (debug && opt) return "release-debug";
  if (debug) return "debug";
  return opt ? "opt" : "";
}

}  // namespace

Facets facets_from_name(std::string_view build) {
  static const Names compilers =
      split("gnu gcc intel icc icx clang llvm msvc xl pgi nvhpc cce", " ");
  static const Names modes = split("debug dbg opt release relwithdebinfo minsizerel", " ");
  static const Names backends = split("serial openmp threads pthread hip rocm sycl", " ");
  static const Names architectures = split(
      "knl hsw bdw skx power8 power9 kepler37 pascal60 volta70 ampere80 hopper90 aarch64 arm64 "
      "amd64 x86 ppc64le k80 p100 v100 t4 a100 h100",
      " ");

  const auto words = split(replace_all(lower(build), "x86_64", "amd64"), "-_ /,=");
  Facets facets;
  Names system;
  Names variant;
  bool past_system = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    auto [word, version] = word_and_version(words[i]);
    const bool is_compiler = has(compilers, word);
    if (is_compiler || word == "cuda") {
      if (version.empty() && i + 1 < words.size() && is_digit(words[i + 1][0]))
        version = words[++i];
      if (is_compiler) {
        facets["compiler"] = version.empty() ? word : word + "-" + version;
      } else {
        facets["cuda"] = version.empty() ? unknown_version : version;
        facets["backend"] = "cuda";
      }
    } else if (has(backends, words[i])) {
      facets.try_emplace("backend", words[i]);
    } else if (has(architectures, words[i])) {
      facets["arch"] += facets.contains("arch") ? "-" + words[i] : words[i];
    } else if (!has(modes, words[i])) {
      auto& other_words = past_system ? variant : system;
      other_words.push_back(words[i]);
      continue;
    }
    past_system = true;
  }
  // In `Trilinos-atdm-white-ride-...` the words up to `atdm` name the project, not the system.
  if (system.size() > 2 && system[1] == "atdm") system.erase(system.begin(), system.begin() + 2);
  facets["system"] = join(system, "-");
  facets["variant"] = join(variant, "-");
  facets["mode"] = mode_of(words);
  std::erase_if(facets, [](const auto& entry) { return entry.second.empty(); });
  return facets;
}

std::string facet(const Facets& facets, std::string_view name) {
  const auto found = facets.find(name);
  return found == facets.end() ? "" : found->second;
}

}  // namespace overrun
