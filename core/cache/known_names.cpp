#include "cache/known_names.hpp"

#include "cache/database.hpp"
#include "model/configuration.hpp"

namespace overrun {
namespace {

Names names_of_kind(Cache& cache, NameKind kind) {
  Names names;
  for (auto rows =
           cache.for_reading().query("SELECT text FROM name WHERE kind = ? ORDER BY text", kind);
       rows.next();)
    names.push_back(rows.get<std::string>(0));
  return names;
}

}  // namespace

Names list_build_names(Cache& cache) {
  return names_of_kind(cache, NameKind::build);
}

Names list_site_names(Cache& cache) {
  return names_of_kind(cache, NameKind::site);
}

Names list_case_names(Cache& cache) {
  return names_of_kind(cache, NameKind::test_case);
}

void save_statement(Database& database, const DatedStatement& statement) {
  database.run(R"sql(
      INSERT INTO build_statement VALUES (?,?,?,?)
      ON CONFLICT DO UPDATE SET value = excluded.value, started = excluded.started
      WHERE (excluded.started, excluded.value) > (started, value))sql",
               database.intern(NameKind::build, statement.build), statement.key, statement.value,
               statement.started);
}

KnownBuilds load_known_builds(Cache& cache) {
  KnownBuilds builds;
  const auto names = list_build_names(cache);
  const auto is_stored = [&](const std::string& name) {
    return std::ranges::binary_search(names, name);
  };
  for (const auto& name : names) {
    if (const auto configuration = configuration_of(name); !is_stored(configuration))
      builds[configuration].reported_names.push_back(name);
  }
  for (auto rows = cache.for_reading().query(
           "SELECT text, key, value FROM build_statement JOIN name ON id = build ORDER BY started");
       rows.next();) {
    const auto build = rows.get<std::string>(0);
    const auto configuration = configuration_of(build);
    const auto field = rows.get<std::string>(1) == BuildStatement::compiler
                           ? &KnownBuild::compiler
                           : &KnownBuild::ini_section;
    builds[build].*field = rows.get<std::string>(2);
    if (!is_stored(configuration)) builds[configuration].*field = builds[build].*field;
  }
  return builds;
}

}  // namespace overrun
