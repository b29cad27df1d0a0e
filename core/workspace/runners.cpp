#include "workspace/runners.hpp"
#include <algorithm>
#include <thread>
#include "base/embedded.hpp"
#include "base/process.hpp"
#include "workspace/workspace.hpp"

namespace overrun {
namespace {

namespace fs = std::filesystem;

constexpr auto bundled_name = "bundled";

Path registry() {
  return fs::absolute(default_cache_path().replace_filename("runners"));
}

Path link_for(const std::string& name) {
  const auto allowed = [](char c) { return is_word_char(c) || c == '-' || c == '.' || c == '+'; };
  if (name.empty() || name == bundled_name || !is_word_char(name[0]) ||
      !std::ranges::all_of(name, allowed))
    throw UsageError(
        "'{}' cannot name a runner: use letters, digits, '-', '_' and '.', and not '{}'", name,
        bundled_name);
  return registry() / name;
}

Path build_folder(const std::string& name) {
  return registry() / ".build" / name;
}

}  // namespace

std::optional<Path> companion(const std::string& file_name) {
  const auto programs = fs::read_symlink("/proc/self/exe").parent_path();
  for (const auto& folder : {programs, programs.parent_path() / "lib/overrun"}) {
    if (fs::exists(folder / file_name)) return folder / file_name;
  }
  return std::nullopt;
}

std::vector<Runner> list_runners() {
  std::vector<Runner> runners;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(registry(), absent)) {
    if (entry.is_symlink() && !entry.path().filename().string().starts_with('.'))
      runners.push_back({entry.path().filename(), fs::read_symlink(entry)});
  }
  std::ranges::sort(runners, {}, &Runner::name);
  if (const auto bundled = companion("overrun-runner"))
    runners.insert(runners.begin(), {bundled_name, *bundled});
  return runners;
}

std::vector<Runner> choose_runners(const Names& names_or_paths) {
  auto known = list_runners();
  if (names_or_paths.empty() && known.empty())
    throw Error(
        "there is no runner yet; `overrun runner build PREFIX` builds one against an installed "
        "Kokkos");
  if (names_or_paths.empty()) return known;
  std::vector<Runner> chosen;
  for (const auto& wanted : names_or_paths) {
    const auto found = std::ranges::find(known, wanted, &Runner::name);
    std::error_code absent;
    chosen.push_back(
        found != known.end()
            ? *found
            : Runner{wanted, fs::exists(wanted, absent) ? fs::absolute(wanted) : Path(wanted)});
  }
  return chosen;
}

void register_runner(const std::string& name, const Path& program) {
  const auto link = link_for(name);
  const auto staged = registry() / ("." + name);
  fs::create_directories(registry());
  fs::remove(staged);
  fs::create_symlink(fs::absolute(program), staged);
  fs::rename(staged, link);
}

void forget_runner(const std::string& name) {
  if (!fs::remove(link_for(name))) throw Error("there is no runner named '{}'", name);
  fs::remove_all(build_folder(name));
}

Runner build_runner(const RunnerBuild& build, const Observer& observer) {
  if (!fs::is_directory(build.prefix))
    throw Error("{} is not a folder; give the prefix that Kokkos is installed in",
                build.prefix.string());
  const auto prefix = fs::canonical(build.prefix);
  auto name = build.name;
  if (name.empty()) {
    name = "kokkos-" + replace_all(lower(prefix.filename().string()), "kokkos-", "") +
           (build.debug ? "-debug" : "");
    std::ranges::replace_if(
        name, [](char c) { return !is_word_char(c) && c != '.'; }, '-');
  }
  link_for(name);
  // Beside the old build, which stays usable if this one fails.
  const auto work = build_folder(name) / "work";
  fs::remove_all(work);
  constexpr std::string_view own = "runner/";
  for (const auto& [path, text] : embedded_files()) {
    if (path.starts_with(own)) write_file(work / path, text);
  }
  std::string log;
  const auto step = [&](const char* phase, const Names& words) {
    observer.progress({phase, 0, 100});
    const auto end = run_process(
        {words,
         {},
         [&](std::string_view line) {
           log.append(line) += '\n';
           if (const auto percent =
                   line.starts_with('[') ? parse_integer(trim(line.substr(1, 3))) : std::nullopt)
             observer.progress({phase, static_cast<std::size_t>(*percent), 100});
         },
         observer.cancelled});
    write_file(work / "build.log", log);
    observer.throw_if_cancelled();
    if (end.succeeded()) return;
    if (contains(log, "provided by \"Kokkos\""))
      throw Error("{} holds no KokkosConfig.cmake, so no installed Kokkos", prefix.string());
    throw Error("the runner did not build; the log is {}: {}", (work / "build.log").string(),
                end.last_lines);
  };
  step("Configuring the runner",
       {"cmake", "-S", work / "runner", "-B", work / "build", "-DKokkos_ROOT=" + prefix.string(),
        build.debug ? "-DCMAKE_BUILD_TYPE=Debug" : "-DCMAKE_BUILD_TYPE=Release"});
  step("Building the runner",
       {"cmake", "--build", work / "build", "--parallel",
        std::to_string(std::clamp(std::thread::hardware_concurrency(), 1U, 8U))});
  Runner runner{name, build_folder(name) / "overrun-runner"};
  fs::rename(work / "build/overrun-runner", runner.program);
  fs::remove_all(work);
  register_runner(name, runner.program);
  return runner;
}

Names local_gpus() {
  Names gpus;
  const auto program = find_program("nvidia-smi");
  if (!program) return gpus;
  const auto deadline = now() + Seconds(10);
  const auto end = run_process({{*program, "--query-gpu=name", "--format=csv,noheader"},
                                {},
                                [&](std::string_view line) { gpus.emplace_back(trim(line)); },
                                [&] { return now() > deadline; }});
  return end.succeeded() ? gpus : Names{};
}

}  // namespace overrun
