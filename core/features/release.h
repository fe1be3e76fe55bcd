// Releases of dbNSFP, as provenance names them: "dbNSFP4.2a". Any other source has a name but no release.
#pragma once

#include <string>
#include <string_view>

namespace metarnn {

// "dbNSFP4.2a" from "dbNSFP4.2a_variant.chr1.gz"; a name without a release is itself.
std::string source_of_file(std::string_view file_name);

bool names_release(std::string_view source);

// dbNSFP has given columns new meanings under their old names. Refuses two files whose sources lie on
// different sides of such a change, ending the message with `advice`.
void require_same_meanings(std::string_view first, std::string_view first_source, std::string_view other,
                           std::string_view other_source, std::string_view advice);

// Adds another release to a source's name, unless it is there.
void add_release(std::string& source, std::string_view other);

}  // namespace metarnn
