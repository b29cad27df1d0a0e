#include "frameworks/xml_tags.hpp"

#include "base/pattern.hpp"

#include <fmt/core.h>

namespace overrun {

std::string XmlTag::attribute(std::string_view key) const {
  const auto start = fmt::format(" {}=\"", key);
  const auto at = attributes.find(start);
  if (at == std::string_view::npos) return "";
  const auto value = attributes.substr(at + start.size());
  return unescape_entities(std::string(value.substr(0, value.find('"'))));
}

std::optional<XmlTag> take_tag(std::string_view& text) {
  static const Pattern tag(
      R"re(<!\[CDATA\[(?s:.*?)(?:\]\]>|$)|<(/?\w+)((?: [\w-]+="[^"\n]*")*)(/?)>)re");
  re2::StringPiece rest(text.data(), text.size());
  re2::StringPiece name;
  re2::StringPiece attributes;
  re2::StringPiece slash;
  while (RE2::FindAndConsume(&rest, tag, &name, &attributes, &slash)) {
    if (name.empty()) continue;
    text = {rest.data(), rest.size()};
    return XmlTag{
        {name.data(), name.size()}, {attributes.data(), attributes.size()}, !slash.empty()};
  }
  return std::nullopt;
}

std::string leading_xml_text(std::string_view text) {
  constexpr std::string_view raw_start = "<![CDATA[";
  if (!text.starts_with(raw_start))
    return unescape_entities(std::string(trim(text.substr(0, text.find('<')))));
  text.remove_prefix(raw_start.size());
  return std::string(trim(text.substr(0, text.find("]]>"))));
}

std::optional<std::size_t> find_xml_case(std::string_view output, std::string_view name) {
  auto rest = output;
  while (const auto tag = take_tag(rest)) {
    if (tag->name == "TestCase" && tag->attribute("name") == name)
      return static_cast<std::size_t>(tag->name.data() - output.data()) - 1;
  }
  return std::nullopt;
}

std::optional<FailureLine> find_failed_expression(std::string_view output) {
  std::optional<XmlTag> expression;
  while (const auto tag = take_tag(output)) {
    if (tag->name == "Exception") return FailureLine{"", leading_xml_text(output), true};
    if (tag->name == "Failure")
      return FailureLine{tag->attribute("filename"), leading_xml_text(output)};
    if (tag->name == "Expression" && tag->attribute("success") == "false" &&
        !tag->attribute("type").starts_with("WARN"))
      expression = tag;
    if (tag->name == "Original" && expression) {
      return FailureLine{
          expression->attribute("filename"),
          fmt::format("{}( {} )", expression->attribute("type"), leading_xml_text(output))};
    }
  }
  return std::nullopt;
}

}  // namespace overrun
