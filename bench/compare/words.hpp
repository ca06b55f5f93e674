// A report's figures and findings in words, for the table and the page alike.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "bench/compare/analysis.hpp"

namespace troika::compare {

/// With a space for each control character, since names come from files and drivers.
[[nodiscard]] std::string printable(std::string_view text);

/// At least three significant digits, and never an exponent.
[[nodiscard]] std::string figure(double value);
/// Such as "12.5 ms".
[[nodiscard]] std::string time_text(double seconds);
/// Such as "4096" or "2^20".
[[nodiscard]] std::string size_text(std::int64_t size);
/// "0x" and 16 digits. Without the prefix, a spreadsheet would take some hashes for numbers.
[[nodiscard]] std::string hash_text(std::uint64_t hash);
/// "GFLOP/s" or "GB/s".
[[nodiscard]] std::string_view unit_of(Rate rate);
[[nodiscard]] std::string speed_text(const Comparison& comparison, double seconds);

/// The enumerators' spellings, for files.
[[nodiscard]] std::string_view name_of(Rate rate);
[[nodiscard]] std::string_view name_of(Status status);
[[nodiscard]] std::string_view name_of(Share::Of of);

/// Such as "87% of bandwidth" or "in cache"; "-" if it is unknown.
[[nodiscard]] std::string share_text(const Share& share);
/// Such as "same card as cuda:0", or nothing.
[[nodiscard]] std::string twin_text(const Report& report, const ComparedDevice& device);
/// Such as "f32 150 GFLOP/s"; nothing if the device lacks that ceiling.
[[nodiscard]] std::string ceiling_text(const ComparedDevice& device, std::string_view name);
/// Such as "between N = 256 and 512".
[[nodiscard]] std::string crossover_text(const Crossover::Sizes& sizes);

using Row = std::vector<std::string>;

/// For a terminal. The first `text_columns` are aligned left, and the others right. A row of one cell spans
/// them all.
[[nodiscard]] std::string aligned(const std::vector<Row>& rows, std::size_t text_columns);

/// The first row holds the headings. A row of one cell names the case of those below it.
[[nodiscard]] std::vector<Row> result_rows(const Report& report);
/// With headings, unless there are none.
[[nodiscard]] std::vector<Row> crossover_rows(const Report& report);

/// Whether the devices of a reproducible report gave the same bits; nothing for another report.
[[nodiscard]] std::string agreement_text(const Report& report);
/// A line for each result that is not correct, each case whose hashes disagree, and each interrupted run.
[[nodiscard]] std::vector<std::string> troubles_in(const Report& report);
/// A line for each reason why some result has no share of a ceiling.
[[nodiscard]] std::vector<std::string> ceiling_notes(const Report& report);

}  // namespace troika::compare
