#pragma once

#include <variant>
#include "failures/nights.hpp"

namespace overrun {

/// A report before it has a format. All its text is plain; the writers escape it.
struct Document {
  struct Text {
    std::string words;
    std::string url;  // only http and https become links
  };
  struct Heading {
    int level = 2;
    std::string words;
  };
  struct List {
    std::vector<std::pair<std::string, Text>> items;  // each with a label
  };
  struct Table {
    Names header;
    std::vector<std::vector<Text>> rows;
  };
  struct Chart {
    const Series* series = nullptr;
    DayRange days{};
    std::optional<double> limit;
  };
  struct Grid {
    std::vector<BuildNights> rows;
  };

  std::string title;
  std::vector<std::variant<Heading, Text, List, Table, Chart, Grid>> blocks;
};

/// One file that loads nothing and runs nothing.
std::string to_html(const Document& document);
/// For GitHub and GitLab. Charts are left out.
std::string to_markdown(const Document& document);

inline bool is_web_address(std::string_view url) {
  return url.starts_with("https://") || url.starts_with("http://");
}

}  // namespace overrun
