#pragma once

#include "model/submission.hpp"
#include "sources/url.hpp"

namespace overrun {

// CDash's codes for comparisons.
inline constexpr int compare_equal_number = 41;
inline constexpr int compare_other_number = 42;
inline constexpr int compare_greater = 43;
inline constexpr int compare_less = 44;
inline constexpr int compare_is = 61;
inline constexpr int compare_is_not = 62;
inline constexpr int compare_contains = 63;

/// The filters of a CDash page, which can be sent on and added to.
class CdashFilters {
 public:
  CdashFilters() = default;
  explicit CdashFilters(const Url& url);

  /// Takes the value as plain text.
  void add(const std::string& field, int compare, const std::string& value);
  void match_any() { any_ = true; }

  bool empty() const { return filters_.empty(); }
  bool uses(std::string_view field) const;
  /// Whether adding a filter narrows the selection.
  bool can_narrow() const { return !any_; }
  /// Whether they name their own time span, which switches CDash's date parameters off.
  bool sets_dates() const;
  /// Which of a selected build's runs they leave.
  Extent extent() const;
  /// `&filtercount=...`, or nothing.
  std::string query() const;

 private:
  struct Filter {
    Names fields;      // several for a block
    std::string text;  // the parameters, with \1 for the filter's number
  };

  /// Adds the address's `<prefix>field<number>`, with its comparison and value, to `filter`. There
  /// it has the new prefix and number.
  static void copy_term(const Url& url, const std::string& prefix, const std::string& number,
                        const std::string& new_prefix, const std::string& new_number,
                        Filter& filter);

  std::vector<Filter> filters_;
  bool any_ = false;
};

/// A build's list of tests gives its filter as GraphQL: `{"all":[{"eq":{"status":"FAILED"}}]}`.
CdashFilters filters_of_graphql(const std::string& text);

}  // namespace overrun
