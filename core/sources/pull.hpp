#pragma once

#include "cache/query.hpp"
#include "formats/json.hpp"
#include "model/source.hpp"
#include "sources/http.hpp"

// What the clients of all servers share.
namespace overrun {

/// The days that the user asked for. What is left open, the link or the defaults decide.
struct DayChoice {
  std::optional<int> days;
  std::optional<Day> from;
  std::optional<Day> to;

  /// `last` ends the range unless the user did.
  DayRange resolve(Day last, int default_days) const;
  bool is_open() const { return !days && !from && !to; }
};

struct PullReport {
  std::size_t submissions = 0;
  std::size_t new_runs = 0;
  std::size_t outputs = 0;
  std::size_t requests = 0;
  Names notes;
  Names failures;  // parts that could not be fetched; the next sync asks for them again

  std::string summary() const {
    return fmt::format("Fetched {}, {} and {} in {}.", counted(submissions, "build"),
                       counted(new_runs, "new run"), counted(outputs, "output"),
                       counted(requests, "request"));
  }
  void note(const std::string& text) {
    if (!has(notes, text)) notes.push_back(text);
  }
};

/// One source being pulled.
struct Pull {
  const Source& source;
  HttpClient& http;
  Cache& cache;
  const Observer& observer;
  PullReport& report;

  void store(const Submission& submission);
};

/// Parses a reply that should be JSON. An Error names what came in its place: no connection, a
/// login page, a refused token, an error status. With `error_bodies`, the JSON of a 4xx is
/// returned.
std::unique_ptr<JsonDocument> json_reply(const HttpReply& reply, const Pull& pull,
                                         bool error_bodies);

/// What to tell a user whom the server refuses.
std::string access_advice(const Pull& pull);

}  // namespace overrun
