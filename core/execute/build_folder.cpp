#include "execute/build_folder.hpp"

#include "base/pattern.hpp"
#include "execute/program_files.hpp"

#include <algorithm>

namespace overrun {
namespace {

constexpr std::size_t tests_named_in_a_message = 4;
constexpr std::size_t longest_ctest_error = 600;

}  // namespace

bool is_mpi_launcher(const std::string& word) {
  return has({"mpiexec", "mpirun", "orterun", "srun", "jsrun", "aprun", "lrun", "flux"},
             Path(word).stem().string());
}

bool is_env_command(const Names& command) {
  return Path(command.front()).stem() == "env" ||
         (command.size() > 2 && command[1] == "-E" && command[2] == "env");
}

BuildFolder::BuildFolder(const Path& folder, std::string configuration, const Observer& observer)
    : configuration_(std::move(configuration)) {
  std::error_code error;
  path_ = std::filesystem::canonical(folder, error);
  if (error || !std::filesystem::is_directory(path_))
    throw Error("there is no build folder {}", folder.string());
  read_settings();
  if (!std::filesystem::exists(path_ / "CTestTestfile.cmake")) {
    throw Error("{} {}", path_.string(),
                settings_.empty() ? "is no build folder: CMake has not configured it"
                                  : "has no tests: configure it with its tests enabled");
  }
  if (!find_program("ctest")) throw Error("ctest is not in PATH; it comes with CMake");

  Names candidates{configuration_};
  if (configuration_.empty() && contains(setting("CMAKE_GENERATOR"), "Multi-Config"))
    candidates = split(setting("CMAKE_CONFIGURATION_TYPES"), ";");
  for (const auto& candidate : candidates) {
    configuration_ = candidate;
    tests_ = tests_after({}, observer);
    const auto has_built_program = [&](const ListedTest& test) {
      const auto is_own = [&](const std::string& word) {
        return word.starts_with(path_.string()) && executable_named(word, {});
      };
      return std::ranges::any_of(test.command, is_own);
    };
    if (std::ranges::any_of(tests_, has_built_program)) break;
  }
}

/// A folder inside a build has the settings of the build.
void BuildFolder::read_settings() {
  static const Pattern entry(R"(^([^#/:][^:]*):\w+=(.*))");
  auto top = path_;
  while (!std::filesystem::exists(top / "CMakeCache.txt")) {
    if (!std::filesystem::exists(top / "CTestTestfile.cmake") || !top.has_relative_path()) return;
    top = top.parent_path();
  }
  for (const auto& line : split(read_settings_file(top / "CMakeCache.txt"), "\n")) {
    std::string name;
    if (std::string value; entry.find(line, &name, &value)) settings_[name] = value;
  }
}

std::string BuildFolder::setting(const std::string& name) const {
  const auto found = settings_.find(name);
  return found == settings_.end() ? "" : found->second;
}

std::string BuildFolder::mode() const {
  const auto type = lower(configuration_.empty() ? setting("CMAKE_BUILD_TYPE") : configuration_);
  if (type == "debug") return "debug";
  return has({"release", "relwithdebinfo", "minsizerel"}, type) ? "opt" : "";
}

std::optional<Path> BuildFolder::checkout() const {
  const Path source = setting("CMAKE_HOME_DIRECTORY");
  std::error_code ignored;
  if (source.empty() || !std::filesystem::exists(source / "CMakeLists.txt", ignored))
    return std::nullopt;
  return source;
}

Names BuildFolder::cuda_compilers() const {
  Names compilers;
  for (const auto* name :
       {"CMAKE_CUDA_COMPILER", "CUDAToolkit_NVCC_EXECUTABLE", "CUDA_NVCC_EXECUTABLE"}) {
    if (!setting(name).empty()) compilers.push_back(setting(name));
  }
  return compilers;
}

/// Even to list tests, ctest replaces the last log where it starts. So it starts elsewhere.
std::vector<ListedTest> BuildFolder::tests_after(const CtestPrelude& prelude,
                                                 const Observer& observer) const {
  const TemporaryFolder start;
  for (const auto& [name, text] : prelude.files) write_file(start.path() / name, text);
  write_file(start.path() / "CTestTestfile.cmake",
             prelude.code + "subdirs(\"$ENV{OVERRUN_BUILD_FOLDER}\")\n");
  std::string json;
  std::string errors;
  ProcessRequest request{.words = {"ctest", "--show-only=json-v1"},
                         .environment = prelude.environment,
                         .line = [&](std::string_view line) { errors.append(trim(line)) += ' '; },
                         .must_stop = observer.cancelled,
                         .directory = start.path(),
                         .data = [&](std::string_view bytes) { json += bytes; }};
  request.environment["OVERRUN_BUILD_FOLDER"] = path_;
  request.environment["OVERRUN_PRELUDE_FOLDER"] = start.path();
  if (!configuration_.empty()) request.words.insert(request.words.end(), {"-C", configuration_});
  const auto end = run_process(request);
  observer.throw_if_cancelled();
  // A project's own scripts may print before the list.
  const auto list = json.rfind("{\n  \"backtraceGraph\"");
  if (!end.succeeded() || list == std::string::npos)
    throw Error("ctest cannot list the tests of {}: {}", path_.string(),
                shortened(trim(errors), longest_ctest_error));
  return read_ctest_listing(std::string_view(json).substr(list));
}

bool BuildFolder::is_built(const ListedTest& test) const {
  if (test.command.empty()) return false;
  if (!is_mpi_launcher(test.command.front()) && !is_env_command(test.command)) return true;
  const auto own = std::ranges::find_if(test.command, [&](const std::string& word) {
    return word.starts_with(path_.string() + "/");
  });
  std::error_code ignored;
  return own == test.command.end() || std::filesystem::exists(*own, ignored);
}

std::vector<const ListedTest*> BuildFolder::tests_matching(const std::string& glob) const {
  std::vector<const ListedTest*> matching;
  Names built;
  Names not_built;
  for (const auto& test : tests_) {
    if (glob_matches(glob, test.name)) matching.push_back(&test);
    (is_built(test) ? built : not_built).push_back(test.name);
  }
  if (!matching.empty()) return matching;
  auto message = fmt::format("{} has no test {}", path_.string(), glob);
  if (!built.empty()) message += "; it has " + some_of(built, tests_named_in_a_message);
  // gtest_discover_tests knows a program's tests only once it is built.
  if (!not_built.empty()) message += "; not built: " + some_of(not_built, tests_named_in_a_message);
  throw Error("{}", message);
}

}  // namespace overrun
