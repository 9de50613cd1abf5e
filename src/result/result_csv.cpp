#include "result/result_csv.hpp"

#include <fmt/format.h>

#include "io/table.hpp"

namespace kerma {
std::string dose_columns(bool calibrated) {
  return fmt::format("mass_g,energy_eV_per_photon,dose_pGy_per_photon,rel_std_error,{}flags",
                     calibrated ? "dose_mGy,dose_mGy_per_100mAs,dose_per_ctdivol," : "");
}

std::string dose_cells(const DoseRow& row, bool calibrated) {
  const std::string absolute =
      fmt::format("{},{},{},", csv_number(row.dose_mGy), csv_number(row.dose_mGy_per_100mAs),
                  csv_number(row.dose_per_ctdivol));
  return fmt::format("{},{},{},{},{},{}{}", csv_text(row.name), csv_number(row.mass_g),
                     csv_number(row.energy_eV_per_photon), csv_number(row.dose_pGy_per_photon),
                     csv_number(row.rel_std_error), calibrated ? absolute : "", csv_text(row.flags));
}

std::string organs_csv(const Result& result) {
  std::string text = fmt::format("organ,{}\n", dose_columns(result.is_calibrated()));
  for (const DoseRow& row : result.organs) text += dose_cells(row, result.is_calibrated()) + "\n";
  return text;
}

std::string labels_csv(const Result& result) {
  std::string text = fmt::format("id,name,{}\n", dose_columns(result.is_calibrated()));
  for (const DoseRow& row : result.labels)
    text += fmt::format("{},{}\n", row.id, dose_cells(row, result.is_calibrated()));
  return text;
}

std::string summary_cells(const Quantity& quantity) {
  return fmt::format("{},{},{},{}", quantity.name, csv_number(quantity.value), quantity.unit,
                     csv_number(quantity.rel_std_error));
}

std::string summary_csv(const Result& result) {
  std::string text = "quantity,value,unit,rel_std_error\n";
  for (const Quantity& quantity : result.summary) text += summary_cells(quantity) + "\n";
  return text;
}

std::string rotations_csv(const Result& result) {
  std::string text = "rotation,z_mm,organ,dose_pGy_per_photon,rel_std_error,dose_mGy\n";
  for (const RotationRow& row : result.rotations) {
    text += fmt::format("{},{},{},{},{},{}\n", row.rotation, csv_number(row.z_mm), csv_text(row.organ),
                        csv_number(row.dose_pGy_per_photon), csv_number(row.rel_std_error),
                        csv_number(row.dose_mGy));
  }
  return text;
}

}  // namespace kerma
