#include "cache/replays.hpp"
#include "cache/database.hpp"

namespace overrun {
namespace {

/// The stored fields, in the order of the columns.
template <typename Row>
auto fields_of(Row& m) {
  return std::tie(m.started, m.subject.project, m.subject.build, m.subject.test,
                  m.subject.case_name, m.runner, m.ran_on.backend, m.ran_on.device, m.ran_on.mode,
                  m.ran_on.toolchain, m.kernel, m.sizes, m.cold, m.variant, m.offset, m.is_baseline,
                  m.verified, m.seconds, m.low, m.high, m.samples, m.bytes, m.megahertz,
                  m.throttling, m.note);
}

}  // namespace

void store_measurements(Cache& cache, const std::vector<Measurement>& measurements) {
  if (measurements.empty()) return;
  auto& database = cache.for_writing();
  Transaction transaction(database);
  for (const auto& measurement : measurements) {
    std::apply(
        [&](const auto&... fields) {
          database.run(
              "INSERT INTO replay VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
              fields...);
        },
        fields_of(measurement));
  }
  transaction.commit();
}

std::vector<Measurement> list_measurements(Cache& cache) {
  std::vector<Measurement> measurements;
  for (auto rows = cache.for_reading().query("SELECT * FROM replay ORDER BY started, rowid");
       rows.next();)
    std::apply([&](auto&... fields) { rows.into(fields...); },
               fields_of(measurements.emplace_back()));
  return measurements;
}

}  // namespace overrun
