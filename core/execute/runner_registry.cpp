#include "execute/runner_registry.hpp"
#include <algorithm>
#include <thread>
#include "base/embedded.hpp"
#include "base/process.hpp"
#include "execute/machine.hpp"

namespace overrun {
namespace {

namespace fs = std::filesystem;

constexpr auto bundled_name = "bundled";
constexpr unsigned most_compilers = 8;

void check_runner_name(const std::string& name) {
  const auto allowed = [](char c) { return is_word_char(c) || c == '-' || c == '.' || c == '+'; };
  if (name.empty() || name == bundled_name || !is_word_char(name[0]) ||
      !std::ranges::all_of(name, allowed))
    throw UsageError(
        "'{}' cannot name a runner: use letters, digits, '-', '_' and '.', and not '{}'", name,
        bundled_name);
}

std::string default_runner_name(const Path& prefix, bool debug) {
  auto name = "kokkos-" + replace_all(lower(prefix.filename().string()), "kokkos-", "");
  if (debug) name += "-debug";
  for (char& c : name) {
    if (!is_word_char(c) && c != '.') c = '-';
  }
  return name;
}

Runner runner_named(const std::string& name_or_path, const std::vector<Runner>& known) {
  const auto found = std::ranges::find(known, name_or_path, &Runner::name);
  if (found != known.end()) return *found;
  std::error_code absent;
  if (fs::exists(name_or_path, absent)) return {name_or_path, fs::absolute(name_or_path)};
  return {name_or_path, name_or_path};  // it may be in PATH, or where a launcher goes
}

/// The installed Kokkos Kernels is of a version or a make that our calls do not fit.
struct LibraryRefused : std::exception {};

/// Compiles the runner in the folder `work`, and returns the program's path.
Path compile_runner(const Path& work, const Path& prefix, bool debug, bool with_library,
                    const Observer& observer) {
  for (const auto& [path, text] : embedded_files()) {
    if (path.starts_with("runner/")) write_file(work / path, text);
  }
  const auto log_file = work / "build.log";
  std::string log;
  const auto run_step = [&](const char* phase, const Names& words) {
    const auto read_line = [&](std::string_view line) {
      log.append(line) += '\n';
      if (!line.starts_with('[')) return;  // make's progress reads `[ 42%]`
      if (const auto percent = parse_integer(trim(line.substr(1, 3))))
        observer.progress({phase, static_cast<std::size_t>(*percent), 100});
    };
    observer.progress({phase, 0, 100});
    const auto end =
        run_process({.words = words, .line = read_line, .must_stop = observer.cancelled});
    write_file(log_file, log);
    observer.throw_if_cancelled();
    if (end.succeeded()) return;
    if (contains(log, "provided by \"Kokkos\""))
      throw Error("{} holds no KokkosConfig.cmake, so no installed Kokkos", prefix.string());
    if (with_library && contains(log, "library/spmv.cpp")) throw LibraryRefused();
    throw Error("the runner did not build; the log is {}: {}", log_file.string(), end.last_lines);
  };
  run_step(
      "Configuring the runner",
      {"cmake", "-S", work / "runner", "-B", work / "build", "-DKokkos_ROOT=" + prefix.string(),
       fmt::format("-DOVERRUN_KOKKOS_KERNELS={}", with_library),
       debug ? "-DCMAKE_BUILD_TYPE=Debug" : "-DCMAKE_BUILD_TYPE=Release"});
  const auto compilers = std::clamp(std::thread::hardware_concurrency(), 1U, most_compilers);
  run_step("Building the runner",
           {"cmake", "--build", work / "build", "--parallel", std::to_string(compilers)});
  return work / "build/overrun-runner";
}

}  // namespace

std::vector<Runner> RunnerRegistry::list() const {
  std::vector<Runner> runners;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder_, absent)) {
    if (entry.is_symlink() && !entry.path().filename().string().starts_with('.'))
      runners.push_back({entry.path().filename(), fs::read_symlink(entry)});
  }
  std::ranges::sort(runners, {}, &Runner::name);
  if (const auto bundled = find_installed_file("overrun-runner"))
    runners.insert(runners.begin(), {bundled_name, *bundled});
  return runners;
}

std::vector<Runner> RunnerRegistry::choose(const Names& names_or_paths) const {
  auto known = list();
  if (names_or_paths.empty() && known.empty())
    throw Error(
        "there is no runner yet; `overrun runner build PREFIX` builds one against an installed "
        "Kokkos");
  if (names_or_paths.empty()) return known;
  std::vector<Runner> chosen;
  for (const auto& wanted : names_or_paths) chosen.push_back(runner_named(wanted, known));
  return chosen;
}

void RunnerRegistry::add(const std::string& name, const Path& program) const {
  check_runner_name(name);
  // Renaming replaces an older link in one step.
  const auto staged = folder_ / ("." + name);
  fs::create_directories(folder_);
  fs::remove(staged);
  fs::create_symlink(fs::absolute(program), staged);
  fs::rename(staged, folder_ / name);
}

void RunnerRegistry::remove(const std::string& name) const {
  check_runner_name(name);
  if (!fs::remove(folder_ / name)) throw Error("there is no runner named '{}'", name);
  fs::remove_all(build_folder(name));
}

Runner RunnerRegistry::build(const RunnerBuild& request, const Observer& observer) const {
  if (!fs::is_directory(request.prefix))
    throw Error("{} is not a folder; give the prefix that Kokkos is installed in",
                request.prefix.string());
  const auto prefix = fs::canonical(request.prefix);
  auto name = request.name;
  if (name.empty()) name = default_runner_name(prefix, request.debug);
  check_runner_name(name);

  // Beside the old build, which stays usable if this one fails.
  const auto work = build_folder(name) / "work";
  fs::remove_all(work);
  Runner runner{name, build_folder(name) / "overrun-runner"};
  try {
    fs::rename(compile_runner(work, prefix, request.debug, true, observer), runner.program);
  } catch (const LibraryRefused&) {
    fs::rename(compile_runner(work, prefix, request.debug, false, observer), runner.program);
  }
  fs::remove_all(work);
  add(name, runner.program);
  return runner;
}

}  // namespace overrun
