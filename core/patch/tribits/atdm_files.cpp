#include "patch/tribits/atdm_files.hpp"

#include "base/pattern.hpp"
#include "patch/style.hpp"

#include <algorithm>
#include <set>

namespace overrun {
namespace {

/// The parts of a tweak file's name, such as `CUDA-9.2_GNU-7.2.0_DEBUG_CUDA_POWER8_KEPLER37`.
struct TweaksName {
  std::string compiler;  // with `-` between all words
  std::string type;
  std::string node;
  Names architectures;
  char separator = '-';

  /// Names gained the architectures in August 2018, and `_` between their parts in 2019.
  int period() const {
    if (separator == '_') return 2;
    return architectures.empty() ? 0 : 1;
  }

  std::string file_name() const {
    static const Pattern second_compiler(R"(-([A-Z]))");
    auto first = compiler;
    if (separator == '_') RE2::GlobalReplace(&first, second_compiler, "_\\1");
    Names parts{first, separator == '-' ? replace_all(type, "-", "_") : type, node};
    parts.insert(parts.end(), architectures.begin(), architectures.end());
    return join(parts, std::string(1, separator)) + ".cmake";
  }
};

std::optional<TweaksName> key_of_file(const std::string& name) {
  static const Pattern form(
      R"(^(.+?)[-_](RELEASE[-_]DEBUG|RELEASE|DEBUG)([-_])(CUDA|SERIAL|OPENMP|PTHREAD)((?:[-_][A-Z0-9]+)*)\.cmake$)");
  TweaksName key;
  std::string separator;
  std::string architectures;
  if (!form.find(name, &key.compiler, &key.type, &separator, &key.node, &architectures))
    return std::nullopt;
  key.compiler = replace_all(key.compiler, "_", "-");
  key.type = replace_all(key.type, "_", "-");
  key.architectures = split(architectures, "-_");
  key.separator = separator[0];
  // A name that mixes the spellings of two periods was never read.
  return key.file_name() == name ? std::optional(key) : std::nullopt;
}

/// As ATDM's scripts find the parts: by searching the name, first hit first.
TweaksName key_of_build(const BuildInfo& build) {
  const auto name = lower(build.rule.match);
  const auto first_hit = [&](std::initializer_list<std::pair<const char*, const char*>> options,
                             const char* otherwise) {
    const auto hit = std::ranges::find_if(
        options, [&](const auto& option) { return contains(name, option.first); });
    return std::string(hit == options.end() ? otherwise : hit->second);
  };
  const auto facets = facets_from_name(name);
  TweaksName key{.compiler = upper(facet(facets, "compiler")),
                 .architectures = split(upper(facet(facets, "arch")), "-")};
  if (const auto cuda = facet(facets, "cuda"); !cuda.empty()) {
    const auto host_compiler = key.compiler;
    key.compiler = "CUDA";
    if (cuda != unknown_version) key.compiler += "-" + cuda;
    if (!host_compiler.empty()) key.compiler += "-" + host_compiler;
  }
  key.type = first_hit({{"release-debug", "RELEASE-DEBUG"},
                        {"release_debug", "RELEASE-DEBUG"},
                        {"opt-dbg", "RELEASE-DEBUG"},
                        {"opt_dbg", "RELEASE-DEBUG"},
                        {"release", "RELEASE"},
                        {"debug", "DEBUG"},
                        {"opt", "RELEASE"}},
                       "DEBUG");
  key.node = first_hit({{"cuda", "CUDA"}, {"serial", "SERIAL"}, {"openmp", "OPENMP"}}, "SERIAL");
  return key;
}

[[noreturn]] void ask_for_tweaks_file(const BuildInfo& build, const std::string& problem) {
  throw InDoubt("{}. Name it in the policy: [[build]] match = \"{}\", tweaks_file = \"...\"",
                problem, build.rule.match);
}

std::string system_folder(const BuildInfo& build, const Checkout& checkout) {
  auto words = "-" + lower(build.rule.match + "-" + join(build.sites, "-")) + "-";
  words = replace_all(replace_all(words, "_", "-"), ".", "-");
  // Hosts that share or once had another folder's name.
  for (const auto& [host, folder] :
       {std::pair{"-white-", "ride-"}, {"-hansen-", "shiller-"}, {"-mutrino-", "ats1-"}}) {
    if (contains(words, host)) words += folder;
  }
  Names systems;
  for (const auto& system : checkout.list(std::string(atdm_folder))) {
    const bool has_tweaks = has(checkout.list(fmt::format("{}/{}", atdm_folder, system)), "tweaks");
    if (has_tweaks && contains(words, "-" + replace_all(lower(system), "_", "-") + "-"))
      systems.push_back(system);
  }
  if (systems.empty())
    ask_for_tweaks_file(
        build, fmt::format("no folder {}/<system>/tweaks fits its name or sites", atdm_folder));
  std::ranges::sort(systems, std::greater(), &std::string::size);
  if (!std::ranges::all_of(systems,
                           [&](const auto& system) { return contains(systems.front(), system); })) {
    ask_for_tweaks_file(build, "it could belong to the systems " + join(systems, " and "));
  }
  return fmt::format("{}/{}/tweaks", atdm_folder, systems.front());
}

bool same_kind_of_node(const TweaksName& a, const TweaksName& b) {
  return (a.node == "CUDA") == (b.node == "CUDA");
}

/// A system's scripts may fill in the versions that a build's name leaves out.
std::string compiler_spelling(const BuildInfo& build, const TweaksName& wanted,
                              const std::vector<TweaksName>& files) {
  std::set<std::string> longer;
  for (const auto& file : files) {
    if (file.compiler == wanted.compiler) return wanted.compiler;
    if (file.compiler.starts_with(wanted.compiler + "-") ||
        file.compiler.starts_with(wanted.compiler + "."))
      longer.insert(file.compiler);
  }
  if (const auto stated = "CUDA-" + facet(build.rule.facets, "cuda");
      wanted.compiler == "CUDA" && longer.contains(stated))
    return stated;
  if (!longer.empty())
    ask_for_tweaks_file(build,
                        fmt::format("its name says {}, but the files say {}", wanted.compiler,
                                    join({longer.begin(), longer.end()}, " or ")));
  return wanted.compiler;
}

}  // namespace

bool has_early_name(const std::string& path) {
  const auto key = key_of_file(Path(path).filename());
  return key && key->separator == '-';
}

std::string tweaks_file_of(const BuildInfo& build, const Checkout& checkout) {
  if (!build.rule.tweaks_file.empty()) return build.rule.tweaks_file;
  const auto folder = system_folder(build, checkout);
  std::vector<TweaksName> files;
  for (const auto& name : checkout.list(folder)) {
    if (const auto key = key_of_file(name)) files.push_back(*key);
  }
  auto wanted = key_of_build(build);
  if (wanted.compiler.empty()) ask_for_tweaks_file(build, "its name does not give the compiler");
  wanted.compiler = compiler_spelling(build, wanted, files);

  const auto has_architectures = [&](const TweaksName& file) {
    return file.architectures.empty() ||
           std::ranges::all_of(wanted.architectures,
                               [&](const auto& a) { return has(file.architectures, a); });
  };
  std::set<std::string> existing;
  std::set<std::string> by_analogy;
  std::string leftover;
  const auto has_version = [](const TweaksName& key) {
    return std::ranges::any_of(key.compiler, is_digit);
  };
  bool spelling_is_known = has_version(wanted);
  // A file named as in an earlier period than its neighbours is a leftover that nothing reads.
  const int period = files.empty() ? 0 : std::ranges::max(files, {}, &TweaksName::period).period();
  for (const auto& file : files) {
    auto like_it = wanted;
    like_it.separator = file.separator;
    like_it.architectures = file.architectures;
    spelling_is_known |=
        file.compiler == wanted.compiler || (!has_version(file) && same_kind_of_node(file, wanted));
    if (file.period() < period && like_it.file_name() == file.file_name())
      leftover = file.file_name();
    if (!has_architectures(file) || file.period() < period) continue;
    if (like_it.file_name() == file.file_name()) existing.insert(file.file_name());
    // The first naming period had no architectures for any kind of node.
    if (same_kind_of_node(file, wanted) || (file.architectures.empty() && file.separator == '-'))
      by_analogy.insert(like_it.file_name());
  }
  if (existing.empty() && !leftover.empty())
    ask_for_tweaks_file(
        build, fmt::format("{} is named as in an earlier period than the other files of {}",
                           leftover, folder));
  if (!existing.empty() && by_analogy.size() > 1) {
    ask_for_tweaks_file(build, fmt::format("its file in {} could be {}", folder,
                                           join({by_analogy.begin(), by_analogy.end()}, " or ")));
  }
  if (existing.empty() && (by_analogy.size() != 1 || !spelling_is_known)) {
    ask_for_tweaks_file(
        build,
        fmt::format("{} has no file for it, and its other files do not settle the name", folder));
  }
  return folder + "/" + *(existing.empty() ? by_analogy : existing).begin();
}

}  // namespace overrun
