#include "kernels/common.hpp"

// Clears every bit of a set and sets it again, with ten competing attempts for each.

namespace overrun::runner::kernels::bitset {
namespace {

constexpr int attempts = 10;

/// Returns how many attempts changed their bit.
std::int64_t flip_all(const Array<unsigned>& words, std::int64_t bits, bool set) {
  std::int64_t changed = 0;
  Kokkos::parallel_reduce(
      set ? "bitset: set" : "bitset: clear", Range(0, bits * attempts),
      KOKKOS_LAMBDA(std::int64_t i, std::int64_t & count) {
        const auto bit = i % bits;
        const unsigned mask = 1U << (bit % 32);
        const unsigned before = set ? Kokkos::atomic_fetch_or(&words(bit / 32), mask)
                                    : Kokkos::atomic_fetch_and(&words(bit / 32), ~mask);
        if (((before & mask) != 0) != set) ++count;
      },
      changed);
  return changed;
}

Variants make(Request& request) {
  const std::int64_t bits = request.options.count("bits", 10'000'001);
  const auto words = new_array<unsigned>("words", static_cast<std::size_t>(bits / 32 + 1));
  const auto changed = std::make_shared<std::pair<std::int64_t, std::int64_t>>();
  Variant variant;
  variant.reset = [=] {
    Kokkos::deep_copy(words, 0U);
    *changed = {};
  };
  variant.run = [=] {
    changed->first = flip_all(words, bits, true);
    changed->second = flip_all(words, bits, false);
  };
  variant.check = [=]() -> std::string {
    const auto host = to_host(words);
    if (std::any_of(host.data(), host.data() + host.size(),
                    [](unsigned word) { return word != 0; }))
      return "a bit is still set";
    return *changed == std::pair(bits, bits)
               ? ""
               : std::to_string(changed->first) + " bits were set and " +
                     std::to_string(changed->second) + " cleared, of " + std::to_string(bits);
  };
  return {variant};
}

const Registration registration("bitset", make);

}  // namespace
}  // namespace overrun::runner::kernels::bitset
