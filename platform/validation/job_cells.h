#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/lib/files/table_reader.h"
#include "obusim/bytes.h"

// What both kinds of job file have in common.

namespace obu {

inline constexpr std::size_t kMaxJobs = 1'000'000;

/// In lower case, without the marks that people put between words or groups of digits.
std::string squeezed(std::string_view text, std::string_view marks = " _-");

/// The present row's cell as bare hex digits: none if it is empty. Fails on anything else.
std::string hex_digits(const TableReader& table, std::string_view column);
/// Fails on an odd number of digits too.
Bytes hex_bytes(const TableReader& table, std::string_view column);

/// Counting the rows is far quicker than parsing them.
void refuse_too_many_jobs(std::string_view text, const std::string& name,
                          const std::vector<std::string>& columns);

/// A warning for each column that is not one of these, since it may be a misspelt one. A vector's expected
/// `ok` gets none.
std::vector<std::string> ignored_columns(const TableReader& table, const std::string& name,
                                         const std::vector<std::string>& columns);

}  // namespace obu
