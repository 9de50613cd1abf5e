#include "kerma/result.hpp"

#include <algorithm>

#include "dose/dose_files.hpp"
#include "dose/dose_map.hpp"
#include "dose/dose_scale.hpp"
#include "dose/organ_table.hpp"
#include "result/result_folder.hpp"
#include "result/result_hdf5.hpp"
#include "study/common/headlines.hpp"

namespace kerma {
namespace {

constexpr const char* kImageGroup = "images/";

Array scaled_dose_map(const ResultData& data) {
  const DoseMap map = dose_map(data);
  std::vector<float> doses(map.dose_pGy_per_photon.begin(), map.dose_pGy_per_photon.end());
  const DoseScale scale = DoseScale::of(data);
  for (float& dose : doses) dose = static_cast<float>(scale.factor * dose);
  return {"dose_map", {map.shape.z, map.shape.y, map.shape.x}, std::move(doses), scale.unit};
}

Array all_views(const ImageStack& images, const std::string& image) {
  const ImageStack::Layout& layout = images.layout();
  std::vector<float> pixels;
  for (std::size_t view = 0; view < layout.views; ++view)
    std::ranges::copy(images.read(image, view), std::back_inserter(pixels));
  return {kImageGroup + image, {layout.views, layout.rows, layout.columns}, std::move(pixels)};
}

std::vector<std::string> images_of(const ResultData& data) {
  return data.images ? data.images->layout().names : std::vector<std::string>();
}

}  // namespace

Result Result::load(const std::filesystem::path& folder) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(folder, ignored))
    return Result(std::make_shared<ResultData>(read_result_folder(folder)));
  auto data = std::make_shared<ResultData>(read_result_hdf5(folder));
  if (!label_rows(*data).empty()) add_dose_files(*data);
  return Result(std::move(data));
}

void Result::save(const std::filesystem::path& folder, bool force) const {
  if (folder.empty()) throw InputError("the name of the result's folder is empty");
  result_files::Names names = file_names();
  for (const std::string& image : images_of(*data_)) names.push_back(image + ".tif");
  ResultFolder place(folder);
  place.claim();
  place.check(names, {}, force);
  place.write(*data_);
}

Quantity Result::quantity(const std::string& name) const {
  const Quantity* found = data_->find(name);
  if (found == nullptr) throw InputError("the result has no quantity '" + name + "'");
  return *found;
}

Table Result::table(const std::string& name) const {
  Table table = {name, {}};
  for (const Array& array : data_->arrays) {
    if (array.name.starts_with(name + "/"))
      table.columns.push_back({array.name.substr(name.size() + 1), array.shape, array.values});
  }
  const auto fits = [&](const Array& column) {
    return column.shape.size() == 1 && column.shape == table.columns[0].shape;
  };
  if (!std::ranges::all_of(table.columns, fits) || table.rows() == 0)
    throw InputError("the result has no table '" + name + "'");
  std::ranges::sort(table.columns, {}, &Array::name);
  return table;
}

std::string Result::file(const std::string& name) const {
  const auto found = std::ranges::find(data_->files, name, &ResultFile::name);
  if (found == data_->files.end()) throw InputError("the result has no file '" + name + "'");
  return found->contents(*data_);
}

std::vector<std::string> Result::file_names() const {
  std::vector<std::string> names(data_->files.size());
  std::ranges::transform(data_->files, names.begin(), &ResultFile::name);
  return names;
}

std::shared_ptr<const Array> Result::shared_array(const std::string& name) const {
  if (const Array* found = data_->find_array(name)) return {data_, found};
  if (name == "dose_map" && has_dose_map(*data_)) return std::make_shared<Array>(scaled_dose_map(*data_));
  for (const std::string& image : images_of(*data_)) {
    if (name == kImageGroup + image) return std::make_shared<Array>(all_views(*data_->images, image));
  }
  throw InputError("the result has no array '" + name + "'");
}

std::vector<std::string> Result::array_names() const {
  std::vector<std::string> names;
  names.reserve(data_->arrays.size());
  for (const Array& array : data_->arrays) {
    if (std::ranges::count(array.shape, 0U) == 0) names.push_back(array.name);
  }
  if (has_dose_map(*data_)) names.emplace_back("dose_map");
  for (const std::string& image : images_of(*data_)) names.push_back(kImageGroup + image);
  std::ranges::sort(names);
  return names;
}

const std::vector<Quantity>& Result::quantities() const { return data_->summary; }

const std::vector<std::string>& Result::notes() const { return data_->notes; }

const std::vector<std::string>& Result::warnings() const { return data_->provenance.warnings; }

const std::string& Result::protocol_yaml() const { return data_->provenance.protocol_yaml; }

Table Result::inputs() const {
  std::vector<std::string> paths, digests;
  for (const InputFile& file : data_->provenance.inputs) {
    paths.push_back(file.path);
    digests.push_back(file.sha256);
  }
  return {"inputs", {{"path", {paths.size()}, paths}, {"sha256", {digests.size()}, digests}}};
}

std::string Result::overview() const {
  return (label_rows(*data_).empty() ? "" : organ_table(*data_) + "\n") + headline_text(*data_);
}

}  // namespace kerma
