// Reads a patient's sex, age and dates as DICOM and hospitals' tables spell them.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace kerma {

// Returns "male", "female", or an empty text for any other word.
std::string sex_of_word(std::string_view word);

// Returns the years of an age such as 58, 058Y, 006M, 3 weeks or 12,5 y.
std::optional<double> years_of_age(std::string_view age);

// Reads a date that starts with YYYYMMDD, YYYY-MM-DD or DD.MM.YYYY, or is a spreadsheet's number of a day. A
// date with slashes is read only if one order of its day and month is impossible, or both give the same date.
std::optional<std::chrono::sys_days> day_of_date(std::string_view date);

// Returns a text that is the same for every way of writing one date, and also for the date with its day and
// month swapped.
std::string loose_date(std::string_view date);

// Returns the days from one date to a later one, or nothing if either cannot be read.
std::optional<double> days_between(std::string_view earlier, std::string_view later);

// A height without a unit is in metres if it is less than this, and otherwise in centimetres.
inline constexpr double kTallestMetres = 3;
inline constexpr double kDaysPerYear = 365.25, kDaysPerWeek = 7;

}  // namespace kerma
