#include "cache/records.hpp"

#include "cache/database.hpp"

namespace overrun {

std::optional<std::string> load_setting(Cache& cache, std::string_view key) {
  return cache.for_reading().value<std::string>("SELECT value FROM setting WHERE key = ?", key);
}

void store_setting(Cache& cache, std::string_view key, std::string_view value) {
  cache.for_writing().run("REPLACE INTO setting VALUES (?, ?)", key, value);
}

void record_fetch(Cache& cache, const Fetch& fetch, bool settled) {
  cache.for_writing().run("REPLACE INTO fetch VALUES (?,?,?,?)", fetch.source, fetch.item,
                          fetch.query, settled);
}

bool is_settled(Cache& cache, const Fetch& fetch) {
  return cache.for_reading()
      .value<int>(
          "SELECT 1 FROM fetch WHERE source = ? AND item = ? AND query IN ('', ?) AND settled",
          fetch.source, fetch.item, fetch.query)
      .has_value();
}

std::vector<Source> list_sources(Cache& cache) {
  std::vector<Source> sources;
  for (auto rows = cache.for_reading().query("SELECT * FROM source ORDER BY name"); rows.next();) {
    auto& source = sources.emplace_back();
    rows.into(source.name, source.url, source.project, source.build_template, source.ca_file);
  }
  return sources;
}

void store_source(Cache& cache, const Source& source) {
  cache.for_writing().run("REPLACE INTO source VALUES (?,?,?,?,?)", source.name, source.url,
                          source.project, source.build_template, source.ca_file);
}

bool remove_source(Cache& cache, const std::string& name) {
  if (!cache.for_reading().value<int>("SELECT 1 FROM source WHERE name = ?", name)) return false;
  cache.for_writing().run("DELETE FROM source WHERE name = ?", name);
  return true;
}

void store_changes(Cache& cache, const std::vector<SavedChange>& changes) {
  if (changes.empty()) return;
  auto& database = cache.for_writing();
  Transaction transaction(database);
  for (const auto& change : changes) {
    const auto part = [&](double Forecast::*member) {
      return change.forecast ? std::optional((*change.forecast).*member) : std::nullopt;
    };
    database.run("REPLACE INTO saved_change VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)", change.project,
                 change.build, change.test, change.newest_run, change.action,
                 join(change.disable, "\n"), join(change.enable, "\n"), change.shards,
                 change.old_limit, change.new_limit, part(&Forecast::seconds), part(&Forecast::low),
                 part(&Forecast::high), change.other_parts, change.build_option);
  }
  transaction.commit();
}

std::vector<SavedChange> list_changes(Cache& cache) {
  std::vector<SavedChange> changes;
  for (auto rows = cache.for_reading().query(
           "SELECT * FROM saved_change ORDER BY newest_run, project, build, test");
       rows.next();) {
    auto& change = changes.emplace_back();
    std::string disable;
    std::string enable;
    std::optional<double> seconds;
    Forecast forecast;
    rows.into(change.project, change.build, change.test, change.newest_run, change.action, disable,
              enable, change.shards, change.old_limit, change.new_limit, seconds, forecast.low,
              forecast.high, change.other_parts, change.build_option);
    change.disable = split(disable, "\n");
    change.enable = split(enable, "\n");
    if (seconds) change.forecast = Forecast{*seconds, forecast.low, forecast.high};
  }
  return changes;
}

}  // namespace overrun
