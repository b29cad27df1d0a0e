#include "kernels/common.hpp"

// Inserts more distinct keys than a table holds, without growing it, again and again.

namespace overrun::runner::kernels::hash_insert {
namespace {

constexpr int no_key = -1;
constexpr int most_probes = 32;

KOKKOS_INLINE_FUNCTION std::size_t slot_of(int key, int probe, std::size_t slots) {
  return (static_cast<std::size_t>(static_cast<unsigned>(key) * 2654435761U) +
          static_cast<std::size_t>(probe)) %
         slots;
}

/// Returns how many keys found no room.
int insert(const Array<int>& table, int keys) {
  Kokkos::deep_copy(table, no_key);
  int failed = 0;
  Kokkos::parallel_reduce(
      "hash_insert", Kokkos::RangePolicy<Space>(0, keys),
      KOKKOS_LAMBDA(int key, int& count) {
        for (int probe = 0; probe < most_probes; ++probe) {
          int* slot = &table(slot_of(key, probe, table.size()));
          if (*slot == no_key && Kokkos::atomic_compare_exchange(slot, int{no_key}, key) == no_key)
            return;
        }
        ++count;
      },
      failed);
  return failed;
}

/// Each key is either found, or all its slots are taken.
std::string check(const int* table, std::size_t slots, int keys, int failed) {
  int absent = 0;
  for (int key = 0; key < keys; ++key) {
    int probe = 0;
    for (; probe < most_probes && table[slot_of(key, probe, slots)] != key; ++probe) {
      if (table[slot_of(key, probe, slots)] == no_key)
        return "key " + std::to_string(key) + " is absent although there was room";
    }
    absent += probe == most_probes ? 1 : 0;
  }
  const auto stored = static_cast<std::ptrdiff_t>(slots) - std::count(table, table + slots, no_key);
  return absent == failed && stored == keys - failed
             ? ""
             : std::to_string(failed) + " inserts failed, but " + std::to_string(absent) +
                   " keys are absent";
}

Variants make(Request& request) {
  const auto table =
      new_array<int>("table", static_cast<std::size_t>(request.options.count("capacity", 10'000)));
  const int keys = request.options.count("keys", 20'000);
  const int repeats = request.options.count("repeats", 1000);
  const auto failed = std::make_shared<int>();
  Variant variant;
  variant.reset = [failed] { *failed = -1; };
  variant.run = [=] {
    for (int i = 0; i < repeats; ++i) *failed = insert(table, keys);
  };
  variant.check = [=] { return check(to_host(table).data(), table.size(), keys, *failed); };
  return {variant};
}

const Registration registration("hash_insert", make);

}  // namespace
}  // namespace overrun::runner::kernels::hash_insert
