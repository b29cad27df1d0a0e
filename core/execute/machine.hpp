#pragma once

#include "base/files.hpp"
#include "model/replay.hpp"

// What the machine that Overrun runs on has to offer.
namespace overrun {

/// A program or library that is installed with Overrun.
std::optional<Path> find_installed_file(const std::string& file_name);

/// The names of its NVIDIA GPUs.
Names local_gpus();

/// The machine's NVIDIA GPUs, unless one of the runners uses CUDA.
Names unused_gpus(const std::vector<RunnerInfo>& runners);

}  // namespace overrun
