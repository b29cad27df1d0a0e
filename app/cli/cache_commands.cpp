#include "cli/command.hpp"
#include "workspace/cache_care.hpp"

namespace overrun::cli {

int cache(const Context& context) {
  const auto& arguments = context.arguments;
  const auto& words = arguments.words;
  if (words.empty() || words == Names{"info"}) {
    const auto workspace = context.open();
    const auto info = cache_info(*workspace);
    context.print({Record{{"path", workspace->cache_path().string()},
                          {"format", info.format},
                          {"journal", info.journal},
                          {"bytes", info.bytes},
                          {"submissions", info.submissions},
                          {"runs", info.runs},
                          {"outputs", info.outputs},
                          {"output_bytes", info.output_bytes}}},
                  "path format journal bytes submissions runs outputs output_bytes");
  } else if (words == Names{"check"}) {
    const auto problems = cache_problems(*context.open());
    if (problems.empty()) return context.conclude({"The cache is sound."}, {});
    return context.conclude({"The cache is damaged; it was left as it is."}, problems);
  } else if (words.size() == 2 && words[0] == "backup") {
    back_up_cache(*context.open(), words[1]);
    context.say("Wrote " + words[1]);
  } else if (words == Names{"prune"} && arguments.before) {
    const auto count = prune_cache(*context.open(), *arguments.before);
    context.say(fmt::format("Dropped the text of {}; all times are kept.",
                            counted(static_cast<std::size_t>(count), "output")));
  } else {
    throw UsageError("cache takes one of: info, check, backup FILE, prune --before DATE");
  }
  return exit_success;
}

}  // namespace overrun::cli
