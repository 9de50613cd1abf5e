// Says what the columns of a table of exams mean, from the headings that dose-management systems use.
#pragma once

#include <array>
#include <map>

#include "io/text_table.hpp"

namespace kerma::exams {

enum class Field : std::uint8_t {
  kExam,
  kStudyUid,
  kAccession,
  kPatientId,
  kPatientName,
  kDate,
  kTime,
  kBirthDate,
  kDescription,
  kSex,
  kAge,
  kHeight,
  kMass,
  kPregnant,
  kPregnantWeeks,
  kWaterDiameter,
  kModel,
  kEventUid,
  kType,
  kProtocol,
  kRegion,
  kStart,
  kEnd,
  kKvp,
  kCurrent,
  kMostCurrent,
  kRotationTime,
  kFilter,
  kSecondKvp,
  kSecondCurrent,
  kCollimation,
  kPitch,
  kLength,
  kExposureTime,
  kModulation,
  kStrength,
  kCurrents,
  kCtdivol,
  kDlp,
  kPhantom,
  kCount
};

// Maps each unit in which a field may be given, as name_key() spells it, to its size in kerma's unit.
const std::map<std::string, double>& units_of(Field field);

struct Column {
  std::size_t index = 0;
  std::optional<double> unit;  // This is the size of the unit that the heading names, if it names one.
};

// Holds the columns that describe one event, including those of its exam.
using Columns = std::array<std::optional<Column>, static_cast<std::size_t>(Field::kCount)>;

class Headings {
 public:
  // `own` is the user's table of further headings, if there is one.
  Headings(const std::optional<std::string>& own, InputFiles& inputs);

  // Returns the headings of which a table must have one, since they give the tube's output.
  TextTable::Names of_output() const;

  // Returns the columns of each event in a row. There are several if the headings are numbered, as in
  // OpenREM's E1 DLP, E2 DLP and so on. The headings that have no meaning are added to `unused`.
  std::vector<Columns> columns_of(const TextTable& table, std::vector<std::string>& unused) const;

 private:
  struct Meaning {
    Field field;
    std::optional<double> unit;
    std::size_t rank;  // Of two headings for one field, that of the lower rank is taken.
  };

  std::map<std::string, Meaning> meanings_;
};

}  // namespace kerma::exams
