#include "execute/tracer_setup.hpp"

#include "execute/machine.hpp"
#include "execute/program_files.hpp"
#include "execute/trace_file.hpp"

#include <cstdlib>

namespace overrun {
namespace {

constexpr const char* tools_variable = "KOKKOS_TOOLS_LIBS";
constexpr const char* old_tools_variable = "KOKKOS_PROFILE_LIBRARY";

/// Kokkos 3.7 and later warn of the old variable, and earlier ones know no other.
bool reads_new_variable(const Names& command, const Path& directory) {
  for (const auto& word : command) {
    auto program = executable_named(word, directory);
    if (!program && !contains(word, "/")) program = find_program(word);
    if (!program) continue;
    auto files = libraries_of(*program, "kokkos");
    files.push_back(*program);
    for (const auto& file : files) {
      if (!texts_in_file(file, {tools_variable}).empty()) return true;
    }
  }
  return false;
}

std::optional<Path> find_cupti(Names compilers) {
  if (const auto in_path = find_program("nvcc")) compilers.push_back(*in_path);
  std::error_code ignored;
  std::vector<Path> toolkits;
  for (const auto& compiler : compilers)
    toolkits.push_back(std::filesystem::canonical(compiler, ignored).parent_path().parent_path());
  for (const auto* variable : {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT"}) {
    if (const char* folder = std::getenv(variable)) toolkits.emplace_back(folder);
  }
  toolkits.emplace_back("/usr/local/cuda");
  for (const auto& toolkit : toolkits) {
    for (const auto* below : {"lib64", "extras/CUPTI/lib64", "lib"}) {
      const auto library = toolkit / below / "libcupti.so";
      if (!toolkit.empty() && std::filesystem::exists(library, ignored)) return library;
    }
  }
  return std::nullopt;
}

}  // namespace

TracerSetup::TracerSetup(const Names& command, const Path& directory, const Names& compilers) {
  const auto tracer = find_installed_file("liboverrun-tracer.so");
  if (!tracer) throw Error("liboverrun-tracer.so is not installed");
  variables_ = {
      {tools_variable, *tracer}, {old_tools_variable, *tracer}, {"CUDA_INJECTION64_PATH", *tracer}};
  if (reads_new_variable(command, directory)) variables_[old_tools_variable] = std::nullopt;
  if (const char* chosen = std::getenv(trace_file::cupti_variable)) {
    variables_[trace_file::cupti_variable] = chosen;
  } else if (const auto cupti = find_cupti(compilers)) {
    variables_[trace_file::cupti_variable] = *cupti;
  }
}

void TracerSetup::add_to(Environment& environment, const Path& folder) const {
  for (const auto& [name, value] : variables_) environment[name] = value;
  environment[trace_file::folder_variable] = folder;
}

}  // namespace overrun
