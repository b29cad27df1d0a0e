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
  /// Headline numbers. Markdown gives `sentence` in their place.
  struct Figures {
    struct Figure {
      std::size_t count = 0;
      std::string label;
      std::string_view state;  // whose colour it has, unless it is 0
    };
    std::vector<Figure> figures;
    std::string sentence;
  };
  /// The cases of a test by their time.
  struct Bars {
    struct Bar {
      std::string label;
      double seconds = 0;
      bool is_estimate = false;
      bool is_dropped = false;
    };
    std::vector<Bar> bars;
  };
  struct Grid {
    std::vector<BuildNights> rows;
  };

  std::string title;
  std::vector<std::variant<Heading, Text, List, Table, Chart, Figures, Bars, Grid>> blocks;
};

std::string escaped_html(std::string_view text);
/// One file that loads nothing and runs nothing.
std::string to_html(const Document& document);
/// For GitHub and GitLab. Charts are left out.
std::string to_markdown(const Document& document);

inline bool is_web_address(std::string_view url) {
  return url.starts_with("https://") || url.starts_with("http://");
}

}  // namespace overrun
