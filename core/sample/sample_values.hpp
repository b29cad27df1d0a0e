#pragma once

#include "base/time.hpp"
#include "formats/toml_table.hpp"

#include <array>
#include <random>

// What the readers of the sample's descriptions share.
namespace overrun::sample_values {

inline constexpr std::chrono::hours nightly_start{7};

inline double number(TomlTable& table, std::string_view key, double otherwise) {
  constexpr double largest = 1e6;
  table.read(key, otherwise, 0, largest);
  return otherwise;
}

inline std::string text(TomlTable& table, std::string_view key, std::string otherwise = "") {
  table.read(key, otherwise);
  return otherwise;
}

inline Day day(TomlTable& table, std::string_view key) {
  const auto parsed = parse_day(table.required_text(key));
  if (!parsed) table.fail(key, "must be a date");
  return *parsed;
}

/// A factor within 1 ± `reach` that depends on `seed` alone, so that filler never shifts when the
/// description grows.
inline double jitter(const std::string& seed, double reach) {
  std::seed_seq sequence(seed.begin(), seed.end());
  std::array<std::uint32_t, 2> draws{};
  sequence.generate(draws.begin(), draws.end());
  // The sum of two draws makes small deviations likelier than large ones.
  constexpr double draw_range = 4294967296.0;  // 2 to the 32nd
  return 1 + reach * ((draws[0] + static_cast<double>(draws[1])) / draw_range - 1);
}

}  // namespace overrun::sample_values
