#include "frameworks/name_layout.hpp"

namespace overrun {

NameLayout lay_out_template(std::string_view name) {
  NameLayout layout;
  const auto open = name.find('<');
  if (open != std::string_view::npos && open > 0 && name.ends_with('>')) {
    layout.type = name.substr(open);
    name = name.substr(0, open);
  }
  const auto words_begin = name.rfind('/') + 1;
  layout.head = name.substr(0, words_begin);
  layout.words = name.substr(words_begin);
  return layout;
}

}  // namespace overrun
