#pragma once

#include "cache/cache.hpp"
#include "model/source.hpp"

#include <vector>

// How a pasted address relates to the sources that the cache has saved.
namespace overrun {

/// The address to pull on later nights: without its dates. Empty if it names a single build.
std::optional<std::string> lasting_address(const std::string& address);

/// If `source` gives a saved source's name or page for its address, fills in what it leaves open
/// from that one, and returns it.
std::optional<Source> inherit_saved_settings(Source& source, const std::vector<Source>& saved);

/// `name`, with a number if a saved source has it already.
std::string unused_source_name(const std::string& name, const std::vector<Source>& saved);

/// Whether all have one scheme, host and port.
bool share_one_origin(const std::vector<Source>& sources);
bool all_are_on_host_of(const std::string& address, const std::vector<Source>& sources);
/// A source for one page, with the certificates that are saved for its host.
Source source_for_page(const std::string& address, const std::vector<Source>& saved);

/// Stores the source in place of the one named `replaces`. Throws if its name or address is wrong.
void check_and_store_source(Cache& cache, Source source, const std::string& replaces);

}  // namespace overrun
