#pragma once

#include "frameworks/gtest/gtest_filter.hpp"
#include "patch/style.hpp"

// Style `cmake` sets test properties from a folder of its own. Two changes cannot be made from
// there, and are made where the test is defined.
namespace overrun {

inline constexpr std::string_view overrides_folder = "test-overrides";

void write_cmake(const PatchItem& item, StyleContext& context);

/// The CMake condition that selects a build.
std::string build_condition(const std::string& build, StyleContext& context);

/// For a test whose command has --gtest_filter, which beats any environment.
void write_filter_argument(const PatchItem& item, StyleContext& context);
void write_shards(const PatchItem& item, StyleContext& context);

}  // namespace overrun
