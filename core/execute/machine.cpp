#include "execute/machine.hpp"
#include "base/process.hpp"

namespace overrun {

Names local_gpus() {
  const auto program = find_program("nvidia-smi");
  if (!program) return {};
  Names gpus;
  const auto deadline = now() + Seconds(10);  // it hangs when the driver does
  const auto end =
      run_process({.words = {*program, "--query-gpu=name", "--format=csv,noheader"},
                   .line = [&](std::string_view line) { gpus.emplace_back(trim(line)); },
                   .must_stop = [&] { return now() > deadline; }});
  if (!end.succeeded()) return {};
  return gpus;
}

std::optional<Path> find_installed_file(const std::string& file_name) {
  const auto programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const auto& folder : {programs, programs.parent_path() / "lib/overrun"}) {
    if (std::filesystem::exists(folder / file_name)) return folder / file_name;
  }
  return std::nullopt;
}

Names unused_gpus(const std::vector<RunnerInfo>& runners) {
  for (const auto& runner : runners) {
    if (runner.backend == "Cuda") return {};
  }
  return local_gpus();
}

}  // namespace overrun
