#include "execute/runner_records.hpp"
#include "base/error.hpp"
#include "formats/json.hpp"

namespace overrun {
namespace {

constexpr std::size_t most_variants = 1000;
constexpr int most_samples = 100'000;
constexpr std::size_t longest_error = 600;

RunnerInfo read_runner_info(const Json& record) {
  return {.backend = record["backend"].text(),
          .device = record["device"].text(),
          .mode = record["mode"].text(),
          .toolchain = record["toolchain"].text(),
          .gpus = split(replace_all(record["gpus"].text(), "; ", ";"), ";")};
}

void read_variant(const Json& record, Measurement& variant) {
  variant.variant = record["name"].text();
  variant.offset = record["offset"].text();
  variant.bytes = record["bytes"].number().value_or(0);
  variant.is_baseline = record["baseline"].flag();
  variant.note = record["obstacle"].text();
  variant.is_running = variant.note.empty();
}

void read_result(const Json& record, Measurement& result) {
  result.is_running = false;
  result.verified = record["verified"].flag() && record["seconds"].number() > 0;
  if (!result.verified) {
    if (result.note.empty()) result.note = record["left_out"].text();
    result.failed_check = result.note.empty();
    if (result.failed_check) result.note = "failed its check: " + record["fault"].text();
    result.sample_seconds.clear();
    result.samples = 0;
    return;
  }
  result.seconds = record["seconds"].number();
  result.low = record["low"].number();
  result.high = record["high"].number();
  if (record["megahertz"].number() > 0) result.megahertz = record["megahertz"].number();
  result.throttling = record["throttling"].text();
  if (!record["quiet"].flag()) result.note = "time was up before the median was known to 1%";
}

}  // namespace

bool RunnerRecords::read(std::string_view line) {
  const auto start = line.find("{\"overrun\":");  // srun can put a rank in front
  if (start == std::string_view::npos) return false;
  std::optional<JsonDocument> document;
  try {
    document.emplace(line.substr(start));
  } catch (const Error&) {
    return false;  // torn by a crash
  }
  const auto record = document->root();
  const auto kind = record["overrun"].text();
  const auto id = record["id"].integer().value_or(-1);
  Measurement* subject = nullptr;
  if (id >= 0 && id < std::ssize(measurements_))
    subject = &measurements_[static_cast<std::size_t>(id)];

  if (kind == "runner") {
    if (!common_.ran_on.backend.empty()) fault_ = runner_fault::StartedTwice{};
    common_.ran_on = read_runner_info(record);
  } else if (kind == "sizes") {
    common_.sizes = record["sizes"].text();
  } else if (kind == "variant" && measurements_.size() < most_variants) {
    read_variant(record, measurements_.emplace_back(common_));
  } else if (kind == "running" && subject != nullptr) {
    running_ = trim(subject->variant + " " + subject->offset);
  } else if (kind == "sample" && subject != nullptr && subject->is_running &&
             subject->samples < most_samples) {
    running_.clear();
    subject->sample_seconds.push_back(record["seconds"].number().value_or(0));
    subject->samples += 1;
  } else if (kind == "result" && subject != nullptr && subject->is_running) {
    read_result(record, *subject);
  } else if (kind == "error") {
    const auto message = shortened(one_line(record["message"].text()), longest_error);
    if (!message.empty()) fault_ = runner_fault::ErrorMessage{message};
  } else if (kind == "end") {
    complete_ = true;
  }
  return true;
}

}  // namespace overrun
