#include "cache/replays.hpp"
#include "cache/database.hpp"

namespace overrun {
namespace {

/// The stored fields, in the order of the columns.
template <typename Row>
auto fields_of(Row& row) {
  return std::tie(row.started, row.subject.project, row.subject.build, row.subject.test,
                  row.subject.case_name, row.runner, row.ran_on.backend, row.ran_on.device,
                  row.ran_on.mode, row.ran_on.toolchain, row.kernel, row.sizes, row.cold,
                  row.variant, row.offset, row.is_baseline, row.verified, row.seconds, row.low,
                  row.high, row.samples, row.bytes, row.megahertz, row.throttling, row.note);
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
