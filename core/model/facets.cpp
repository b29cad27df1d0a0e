#include "model/facets.hpp"

#include "base/text.hpp"
#include "model/configuration.hpp"

#include <span>

namespace overrun {
namespace {

const Names& mode_words() {
  static const Names words = split("debug dbg opt rel release relwithdebinfo minsizerel", " ");
  return words;
}

/// Digits without dots, cut into numbers of these lengths. The last takes the rest.
std::string dotted(const std::string& digits, std::initializer_list<std::size_t> lengths) {
  Names numbers;
  std::size_t at = 0;
  for (const auto length : lengths) {
    numbers.push_back(digits.substr(at, length));
    at += length;
  }
  numbers.push_back(digits.substr(at));
  return join(numbers, ".");
}

/// Puts the dots back into `cuda1180`, `gnu930`, `nvhpc233` or `oneapi202310`.
std::string unpacked(const std::string& product, const std::string& version) {
  constexpr std::size_t year = 4;
  const auto length = version.size();
  // CUDA went from 9 to 10, so `92` is 9.2 and `12` is 12.
  if (product == "cuda" && all_digits(version) && length == 2 && version >= "50")
    return dotted(version, {1});
  if (!all_digits(version) || length < 3) return version;
  if (version.starts_with("20") && length == year + 2) return dotted(version, {year, 1});
  if (product == "nvhpc" && length <= 4) return dotted(version, {2});
  if (!has({"cuda", "gcc", "gnu", "clang", "llvm", "rocm"}, product)) return version;
  if (length == 4 && version[0] == '1') return dotted(version, {2, 1});
  if (length == 3) return version[0] == '1' ? dotted(version, {2}) : dotted(version, {1, 1});
  return version;
}

/// Lower wins: a build for a GPU has a host backend too, and other models may run on CUDA.
int rank_of_backend(std::string_view backend) {
  if (has({"hip", "sycl", "openacc"}, backend)) return 0;
  return backend == "cuda" ? 1 : 2;
}

class NameReader {
 public:
  explicit NameReader(std::string_view build)
      : name_(replace_all(lower(configuration_of(build)), "x86_64", "amd64")),
        words_(split(name_, "-_ /,=[]()")) {}

  Facets read() {
    for (at_ = 0; at_ < words_.size(); ++at_) {
      const bool is_facet =
          !is_denied() && (read_compiler() || read_toolkit() || read_plain_word());
      past_system_ |= is_facet;
      if (!is_facet) (past_system_ ? variant_ : system_).push_back(words_[at_]);
    }
    // In `Trilinos-atdm-white-ride-...` the words up to `atdm` name the project, not the system.
    if (system_.size() > 2 && system_[1] == "atdm")
      system_.erase(system_.begin(), system_.begin() + 2);
    facets_["system"] = join(system_, "-");
    facets_["variant"] = join(variant_, "-");
    facets_["mode"] = mode();
    std::erase_if(facets_, [](const auto& entry) { return entry.second.empty(); });
    return std::move(facets_);
  }

 private:
  std::string_view next_word() const {
    return at_ + 1 < words_.size() ? std::string_view(words_[at_ + 1]) : std::string_view();
  }

  bool is_denied() const {
    return (at_ > 0 && has({"no", "non", "without"}, words_[at_ - 1])) || next_word() == "off";
  }

  /// `gcc` for `gcc12`.
  std::string product() const {
    return words_[at_].substr(0, words_[at_].find_first_of("0123456789"));
  }

  /// From `gcc12`, `gcc-12.3` or `gcc_12_3_0`.
  std::string take_version(const std::string& of) {
    auto version = words_[at_].substr(product().size());
    const bool is_word_size = at_ + 2 < words_.size() && words_[at_ + 2] == "bit";
    if (!version.empty() || next_word().empty() || !is_digit(next_word()[0]) || is_word_size ||
        next_word().ends_with("bit"))
      return unpacked(of, version);
    auto spelling = words_[at_] + "_" + words_[at_ + 1];
    Names numbers{words_[++at_]};
    constexpr std::size_t most_numbers = 3;
    while (numbers.size() < most_numbers && all_digits(numbers.back()) && all_digits(next_word()) &&
           contains(name_, spelling + "_" + words_[at_ + 1])) {
      numbers.push_back(words_[++at_]);
      spelling += "_" + numbers.back();
    }
    return unpacked(of, join(numbers, "."));
  }

  bool read_compiler() {
    static const Names compilers = split(
        "gnu gcc intel icc icpc icx icpx oneapi dpcpp clang llvm appleclang armclang amdclang "
        "rocmcc "
        "hipcc msvc xl pgi nvhpc cce nvcc",
        " ");
    static const Names intel_hardware = split("data gpu pvc arc max xeon", " ");
    const auto name = product();
    if (!has(compilers, name) || (name == "intel" && has(intel_hardware, next_word())))
      return false;
    const auto version = take_version(name);
    auto& compiler = facets_["compiler"];
    // nvcc drives a host compiler, which says more.
    const bool adds_nothing = name == "nvcc" || next_word() == "toolchain" ||
                              (version.empty() && compiler.starts_with(name));
    if (compiler.empty() || !adds_nothing) compiler = version.empty() ? name : name + "-" + version;
    return true;
  }

  bool read_toolkit() {
    const auto name = product() == "ctk" ? "cuda" : product();
    if (name != "cuda" && name != "rocm") return false;
    if (const auto version = take_version(name); !version.empty()) facets_[name] = version;
    if (name == "cuda") facets_.try_emplace("cuda", unknown_version);
    note_backend(name == "cuda" ? "cuda" : "hip");
    return true;
  }

  bool read_plain_word() {
    static const Names backends = split("serial openmp omp threads pthread hip sycl openacc", " ");
    static const Names architectures = split(
        "knl hsw bdw skx power8 power9 kepler37 pascal60 volta70 ampere80 hopper90 aarch64 arm64 "
        "amd64 x86 ppc64le k80 p100 v100 t4 a100 h100",
        " ");
    const auto& word = words_[at_];
    // `rel-2.1` is a version of the project, and so is `release-2.1` before a mode.
    const auto is_mode = [](const std::string& later) { return has(mode_words(), later); };
    const bool mode_follows = std::ranges::any_of(std::span(words_).subspan(at_ + 1), is_mode);
    const bool is_release_number =
        (word == "rel" || (word == "release" && mode_follows)) && contains(next_word(), ".");
    if (has(backends, word)) {
      note_backend(word == "omp" ? "openmp" : word);
    } else if (has(architectures, word)) {
      auto& arch = facets_["arch"];
      arch += arch.empty() ? word : "-" + word;
    } else if (has(mode_words(), word) && !is_release_number) {
      modes_.push_back(word);
    } else {
      return false;
    }
    return true;
  }

  void note_backend(const std::string& backend) {
    auto& known = facets_["backend"];
    if (known.empty() || rank_of_backend(backend) < rank_of_backend(known)) known = backend;
  }

  std::string mode() const {
    const auto is_debug = [](const std::string& word) { return word == "debug" || word == "dbg"; };
    if (modes_.empty()) return "";
    if (std::ranges::all_of(modes_, is_debug)) return "debug";
    return std::ranges::any_of(modes_, is_debug) ? "release-debug" : "opt";
  }

  std::string name_;
  Names words_;
  std::size_t at_ = 0;
  Facets facets_;
  Names modes_;
  Names system_;  // the other words before the first facet
  Names variant_;
  bool past_system_ = false;
};

}  // namespace

Facets facets_from_name(std::string_view build) {
  return NameReader(build).read();
}

std::string compiler_facet(std::string_view program, std::string_view version) {
  static const std::map<std::string, std::string> makers{
      {"g++", "gcc"},     {"gcc", "gcc"},     {"gnu", "gcc"},     {"clang++", "clang"},
      {"clang", "clang"}, {"icpx", "icpx"},   {"icx", "icx"},     {"icpc", "intel"},
      {"cl.exe", "msvc"}, {"nvc++", "nvhpc"}, {"hipcc", "hipcc"}, {"amdclang++", "amdclang"}};
  // As in /usr/bin/x86_64-linux-gnu-g++-12.
  const auto words = split(lower(program.substr(program.find_last_of("/\\") + 1)), "-");
  for (auto word = words.rbegin(); word != words.rend(); ++word) {
    const auto maker = makers.find(*word);
    if (maker != makers.end())
      return version.empty() ? maker->second : maker->second + "-" + std::string(version);
    if (!is_digit(word->front())) break;
  }
  return "";
}

std::string facet(const Facets& facets, std::string_view name) {
  const auto found = facets.find(name);
  return found == facets.end() ? "" : found->second;
}

}  // namespace overrun
