#include "sources/cdash/cdash_filters.hpp"

#include "base/error.hpp"
#include "base/input_limits.hpp"
#include "formats/cdash.hpp"

#include <algorithm>

namespace overrun {
namespace {

/// An operator of GraphQL, with CDash's codes for it.
struct GraphqlOperator {
  const char* name;
  std::optional<int> for_text;
  std::optional<int> for_number;
};

/// False if the term is of no kind that CDash's filters have.
bool add_graphql_term(const Json& term, CdashFilters& filters) {
  constexpr auto operators =
      std::to_array<GraphqlOperator>({{"eq", compare_is, compare_equal_number},
                                      {"ne", compare_is_not, compare_other_number},
                                      {"contains", compare_contains, std::nullopt},
                                      {"gt", std::nullopt, compare_greater},
                                      {"lt", std::nullopt, compare_less}});
  bool known = false;
  const auto add = [&](const char* field, std::optional<int> compare, const std::string& value) {
    if (!compare) return;
    filters.add(field, *compare, value);
    known = true;
  };
  for (const auto& [name, for_text, for_number] : operators) {
    const auto operands = term[name];
    if (const auto test = operands["name"]) add("testname", for_text, test.text());
    if (const auto status = operands["status"])
      add("status", for_text, replace_all(lower(status.text()), "_", ""));
    if (const auto details = operands["details"]) add("details", for_text, details.text());
    if (const auto time = operands["runningTime"]) add("time", for_number, time.text());
  }
  return known;
}

std::vector<Json> graphql_terms(const Json& root) {
  if (root["all"]) return root["all"].items();
  if (root["any"]) return root["any"].items();
  return {root};
}

}  // namespace

CdashFilters filters_of_graphql(const std::string& text) {
  constexpr std::string_view unknown =
      "the address has a filter that cannot be sent on; remove its filters= to take the whole "
      "build";
  if (text == "{}") return {};
  if (!text.starts_with('{')) throw Error("{}", unknown);
  const JsonDocument document(text);
  const auto terms = graphql_terms(document.root());
  CdashFilters filters;
  if (document.root()["any"] && terms.size() > 1) filters.match_any();
  for (const auto& term : terms) {
    if (!add_graphql_term(term, filters)) throw Error("{}", unknown);
  }
  return filters;
}

void CdashFilters::copy_term(const Url& url, const std::string& prefix, const std::string& number,
                             const std::string& new_prefix, const std::string& new_number,
                             Filter& filter) {
  const auto part = [&](const char* name) {
    return url.parameter(prefix + name + number).value_or("");
  };
  auto field = part("field");
  field.erase(std::min(field.find('/'), field.size()));  // the old form `buildname/string`
  const auto compare = parse_integer(part("compare")).value_or(0);
  constexpr int codes_per_type = 20;  // the first of each, as 40 or 60, compares nothing
  if (field.empty() || compare % codes_per_type == 0) return;
  filter.fields.push_back(field);
  filter.text +=
      fmt::format("&{0}field{1}={2}&{0}compare{1}={3}&{0}value{1}={4}", new_prefix, new_number,
                  percent_encode(field), compare, percent_encode(part("value")));
}

CdashFilters::CdashFilters(const Url& url)
    : any_(lower(url.parameter("filtercombine").value_or("")) == "or") {
  std::int64_t announced = 0;
  const auto count_in = [&](const std::string& key) {
    const auto count =
        std::max<std::int64_t>(parse_integer(url.parameter(key).value_or("")).value_or(0), 0);
    if (count > input_limits::address_filters - announced)
      throw PastLimit("the address has more than the limit of {} filters",
                      input_limits::address_filters);
    announced += count;
    return count;
  };
  for (std::int64_t i = 1, count = count_in("filtercount"); i <= count; ++i) {
    const auto name = "field" + std::to_string(i);
    Filter filter;
    if (url.parameter(name) == "block") {
      for (std::int64_t j = 1, members = count_in(name + "count"); j <= members; ++j) {
        copy_term(url, name, std::to_string(j), "field\1", std::to_string(filter.fields.size() + 1),
                  filter);
      }
      filter.text.insert(0, fmt::format("&field\1=block&field\1count={}", filter.fields.size()));
    } else {
      copy_term(url, "", std::to_string(i), "", "\1", filter);
    }
    if (!filter.fields.empty()) filters_.push_back(std::move(filter));
  }
  // With one plain filter the combination is moot; a block's members combine by its opposite.
  if (filters_.size() == 1 && filters_[0].fields.size() == 1) any_ = false;
  if (filters_.empty()) any_ = false;
}

void CdashFilters::add(const std::string& field, int compare, const std::string& value) {
  filters_.push_back(
      {{field},
       fmt::format("&field\1={}&compare\1={}&value\1={}", field, compare, percent_encode(value))});
}

bool CdashFilters::uses(std::string_view field) const {
  return std::ranges::any_of(filters_,
                             [&](const Filter& filter) { return has(filter.fields, field); });
}

bool CdashFilters::sets_dates() const {
  return uses("buildstarttime") || uses("buildstamp") || uses("revision");
}

Extent CdashFilters::extent() const {
  auto extent = Extent::complete;
  for (const auto& filter : filters_) {
    for (const auto& field : filter.fields)
      extent = std::min(extent, cdash::extent_under_filter(field));
  }
  return extent;
}

std::string CdashFilters::query() const {
  if (filters_.empty()) return "";
  const auto* combination = any_ ? "or" : "and";
  auto text = fmt::format("&filtercount={}&filtercombine={}", filters_.size(), combination);
  for (std::size_t i = 0; i < filters_.size(); ++i)
    text += replace_all(filters_[i].text, "\1", std::to_string(i + 1));
  return text;
}

}  // namespace overrun
