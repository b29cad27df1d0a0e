#pragma once

#include <variant>
#include "base/text.hpp"
#include "base/time.hpp"
#include "failures/signature.hpp"

// The reasons for a failure's state. report/failure_text.cpp puts them into words.
namespace overrun::failure_evidence {

// Why it is put down to the infrastructure.

struct OutsideTheCode {
  std::size_t failures = 0;
  std::size_t runs = 0;
};
/// Each failure was in a submission whose file system was full.
struct BesideFullDisk {
  std::size_t failures = 0;
  std::size_t runs = 0;
};
struct JobsBroke {
  std::size_t jobs = 0;
};

// Why it is flaky.

struct PassedOnRetry {
  Day day{};
};
struct FlippedOnOneRevision {
  std::string revision;
};
struct FlippedOften {
  std::size_t flips = 0;
  std::size_t runs = 0;
};

// While it still fails.

struct FailingSince {
  std::size_t failures = 0;
  std::size_t runs = 0;
  Day day{};
};
struct NoEarlierPass {};
struct LastPassOnOtherSite {
  std::string site;
};
/// The last pass and the first failure ran the same code.
struct RevisionUnchanged {};
struct NoResultSince {
  Day day{};
};

// Once it passes again. `failures` and `runs` count from the first failure to the last.

struct PassingSince {
  std::size_t failures = 0;
  std::size_t runs = 0;
  std::size_t passes = 0;
  Day day{};
};
/// The names are those of GPUs, or of sites where the GPU is not known.
struct PassedOnOtherHardware {
  std::size_t passes = 0;
  Names passed_on;
  Names failed_on;
};
struct FailedOnOneNight {
  std::size_t passes = 0;
};
struct TooFewPasses {
  std::size_t passing_nights = 0;
  std::size_t failures = 0;
  std::size_t runs = 0;
};

// What else a reader should know.

struct PassesOnOtherSites {
  Names sites;
};
struct EarlierCause {
  Day last_day{};
  Signature signature;
};
struct FailedBefore {
  Day last_day{};
};
/// The source listed only some runs, so passes may be unseen.
struct PickedByOutcome {};
/// A pull request inherited the failure.
struct BeganInBase {};

using Any =
    std::variant<OutsideTheCode, BesideFullDisk, JobsBroke, PassedOnRetry, FlippedOnOneRevision,
                 FlippedOften, FailingSince, NoEarlierPass, LastPassOnOtherSite, RevisionUnchanged,
                 NoResultSince, PassingSince, PassedOnOtherHardware, FailedOnOneNight, TooFewPasses,
                 PassesOnOtherSites, EarlierCause, FailedBefore, PickedByOutcome, BeganInBase>;

}  // namespace overrun::failure_evidence
