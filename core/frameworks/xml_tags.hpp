#pragma once

#include "frameworks/framework.hpp"

// A framework's XML on standard output is no document: a timeout cuts it, and what the test prints
// stands in between. So it is read tag by tag.
namespace overrun {

struct XmlTag {
  std::string_view name;  // with a `/` in front for an end tag
  std::string_view attributes;
  bool is_empty = false;  // it ends in `/>`

  /// Empty if there is none.
  std::string attribute(std::string_view key) const;
};

/// Removes all up to the end of the next tag from `text`. Empty at the end.
std::optional<XmlTag> take_tag(std::string_view& text);
/// The text or the CDATA at the start of `text`, trimmed.
std::string leading_xml_text(std::string_view text);

/// Where the element `TestCase` with this name starts.
std::optional<std::size_t> find_xml_case(std::string_view output, std::string_view name);
/// The first failed `Expression` or `Exception`, as Catch2 and doctest write them.
std::optional<FailureLine> find_failed_expression(std::string_view output);

}  // namespace overrun
