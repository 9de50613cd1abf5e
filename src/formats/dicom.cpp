// Stacks the slices of one DICOM CT series into an image. DICOM's patient coordinates are also the phantom's,
// so no axis needs turning.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <omp.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <future>

#include "core/error.hpp"
#include "core/huge_pages.hpp"
#include "core/units.hpp"
#include "formats/dicom_files.hpp"
#include "formats/dicom_slice.hpp"
#include "formats/dicom_strays.hpp"
#include "formats/readers.hpp"
#include "io/text.hpp"
#include "phantom/grid_keys.hpp"

namespace kerma {
namespace {

struct Listed {
  std::string number, first_file;
  std::size_t slices = 0;
};
using Listing = std::map<std::string, Listed>;  // The keys are the series' UIDs.

// Returns the letter that tells a series from others of the same number, or 0 if there are no others. The
// letters follow the order of the UIDs, so that they do not depend on the files' names. A series without a
// number counts as number 0.
char letter_of(const std::string& uid, const Listing& found) {
  const std::optional<std::uint64_t> number = parse_count(found.at(uid).number);
  int before = 0, sharing = 0;
  for (const auto& [other_uid, other] : found) {
    if (parse_count(other.number).value_or(0) != number.value_or(0)) continue;
    ++sharing;
    before += other_uid < uid ? 1 : 0;
    if (before >= 26) return 0;
  }
  return sharing > 1 || !number ? static_cast<char>('a' + before) : '\0';
}

// The slices of the one series that is to be read.
class Series {
 public:
  Series(std::filesystem::path path, const std::optional<SeriesChoice>& choice, InputFiles& inputs)
      : path_(std::move(path)) {
    const auto has_number = [&](const DicomSlice& slice) {
      return !choice || parse_count(slice.series_number) == choice->number;
    };
    std::optional<std::string> uid;
    const bool has_letter = choice && choice->letter != 0;
    std::size_t candidates = 0;
    const Listing found = read(inputs, [&](const DicomSlice& slice, bool is_new) {
      if (is_new && has_number(slice)) ++candidates;
      return !has_letter && has_number(slice) && candidates == 1;
    });
    if (found.empty()) fail("there is no DICOM CT slice here");
    if (!has_letter && candidates == 1) return;
    std::vector<std::string> listed;
    for (const auto& [own_uid, series] : found) {
      const char letter = letter_of(own_uid, found);
      listed.push_back(letter == 0 ? fmt::format("{} ({} slices)", quoted_text(series.number), series.slices)
                                   : fmt::format("'{}{}' ({} slices, as in {})",
                                                 parse_count(series.number).value_or(0), letter,
                                                 series.slices, series.first_file));
      if (has_letter && parse_count(series.number).value_or(0) == choice->number && letter == choice->letter)
        uid = own_uid;
    }
    std::ranges::sort(listed);
    if (!uid)
      fail(fmt::format("the CT series here have the numbers {}; choose one with `series` (--series)",
                       fmt::join(listed, ", ")));
    read(inputs, [&](const DicomSlice& slice, bool) { return slice.series_uid == uid; });
  }

  const std::string& frame_of_reference_uid() const { return slices_.at(0).frame_of_reference_uid; }

  // Sorts the slices along their normal and joins them into one image. The pixels are moved out of the
  // slices.
  Image stacked() {
    Image image;
    drop_stray_pictures(slices_, image.notes);
    if (!std::ranges::all_of(slices_,
                             [&](const DicomSlice& slice) { return have_one_grid(slice, slices_[0]); }))
      fail(
          "the slices of the series differ in size, pixel spacing or direction; put those of one stack in a "
          "folder of their own");
    const Vec3d across = cross(slices_[0].along_row_mm, slices_[0].along_column_mm);
    normal_ = (across.z < 0 ? -1.0 : 1.0) * normalised(across);
    std::ranges::stable_sort(slices_, {},
                             [&](const DicomSlice& slice) { return dot(slice.first_centre_mm, normal_); });
    drop_repeated_slices(slices_, image.notes);
    image.holds = Holds::kCtNumbers;
    image.place = placement();
    add_currents(image);
    image.ct_unit = std::ranges::max_element(slices_, {}, &DicomSlice::unit)->unit;
    if (image.ct_unit != CtUnit::kHu)
      image.notes.emplace_back("the CT's RescaleType is 'US' (unspecified), and its values are taken for HU");
    if (std::ranges::any_of(slices_, &DicomSlice::lossy))
      image.notes.emplace_back("the CT has been compressed with loss, so its numbers are not exact");
    std::vector<DicomFacts> facts(slices_.size());
    std::ranges::transform(slices_, facts.begin(), &DicomSlice::facts);
    image.facts = facts_of_series(facts);
    reserve_huge_pages(image.values, slices_.size() * slices_[0].values.size());
    for (DicomSlice& slice : slices_) {
      const std::vector<std::uint16_t> values = std::move(slice.values);
      image.values.insert(image.values.end(), values.begin(), values.end());
    }
    return image;
  }

 private:
  [[noreturn]] void fail(const std::string& message) const {
    throw InputError(fmt::format("{}: {}", path_.string(), message));
  }

  // Keeps the slices for which wanted(slice, is_new_series) is true, and lists all the series.
  Listing read(InputFiles& inputs, const std::function<bool(const DicomSlice&, bool)>& wanted) {
    Listing found;
    // Other threads decode the pixels of the latest files, while this one reads on.
    std::deque<std::future<std::vector<DicomSlice>>> decoding;
    const auto keep_decoded = [&](std::size_t most_left) {
      for (; decoding.size() > most_left; decoding.pop_front())
        std::ranges::move(decoding.front().get(), std::back_inserter(slices_));
    };
    for_each_dicom_file(path_, inputs, [&](std::string_view bytes, const std::string& name) {
      const auto count = [&](const DicomSlice& slice, std::size_t frames) {
        const auto [entry, is_new] = found.try_emplace(slice.series_uid, Listed{slice.series_number, name});
        entry->second.slices += frames;
        return wanted(slice, is_new);
      };
      DicomSlices slices = read_dicom_slices(bytes, name, count);
      if (slices.described.empty()) return;
      for (const DicomSlice& slice : slices.described) count_towards_limits(slice);
      keep_decoded(static_cast<std::size_t>(omp_get_max_threads()) - 1);
      decoding.push_back(std::async(std::launch::async, std::move(slices.decode)));
    });
    keep_decoded(0);
    return found;
  }

  void count_towards_limits(const DicomSlice& slice) {
    voxels_ += std::size_t{slice.columns} * slice.rows;
    if (++count_ > kMaxVoxelsPerAxis || voxels_ > kMaxImageVoxels)
      fail(fmt::format("the series is past the limit of {} slices and {} voxels", kMaxVoxelsPerAxis,
                       kMaxImageVoxels));
  }

  Placement placement() const {
    const DicomSlice& first = slices_.front();
    const auto gaps = static_cast<double>(slices_.size() - 1);
    const Vec3d step = gaps == 0 ? first.thickness_mm * normal_
                                 : (1 / gaps) * (slices_.back().first_centre_mm - first.first_centre_mm);
    Placement place;
    place.shape = {first.columns, first.rows, static_cast<std::uint32_t>(slices_.size())};
    place.step_mm = {first.along_row_mm, first.along_column_mm, step};
    place.set_first_centre(first.first_centre_mm);
    place.oriented = true;
    if (gaps > 0) check_spacing(place);
    if (norm(step) < kMinLengthMm) fail("there is one slice, and it has no SliceThickness");
    if (std::max({norm(step), norm(first.along_row_mm), norm(first.along_column_mm),
                  norm(first.first_centre_mm)}) > kMaxLengthMm)
      fail(fmt::format("a spacing or a position is past the limit of {:g} mm", kMaxLengthMm));
    const double tilt_deg = degrees(std::acos(std::min(1.0, dot(normalised(step), normal_))));
    if (tilt_deg > 60) fail("the slices do not form a stack");
    if (gaps * norm(cross(step, normal_)) > 0.5 * norm(first.along_column_mm) && place.flaw.empty())
      place.flaw = fmt::format("the slices are sheared by a gantry tilt of {:.1f} degrees", tilt_deg);
    if (gaps * norm(cross(step, normal_)) <= 0.5 * norm(first.along_column_mm))
      place.step_mm[2] = dot(step, normal_) * normal_;
    return place;
  }

  // Throws if slices coincide or do not lie along one line. If they are unevenly spaced, their faces and a
  // description of the flaw are recorded in `place`.
  void check_spacing(Placement& place) const {
    constexpr double kRounding = 0.1;  // A slice may be misplaced by this fraction of the slice spacing.
    const Vec3d step = place.step_mm[2];
    std::vector<double> gaps;
    for (std::size_t i = 1; i < slices_.size(); ++i) {
      gaps.push_back(dot(slices_[i].first_centre_mm - slices_[i - 1].first_centre_mm, normal_));
      if (gaps.back() < kMinLengthMm)
        fail(
            fmt::format("two slices lie at z = {:g} mm; put the slices of one phase in a folder of their own",
                        slices_[i].first_centre_mm.z));
    }
    const double mean = dot(step, normal_);
    std::vector<double> planes = {0.5 - gaps.front() / mean / 2};
    bool even = true;
    for (std::size_t i = 0; i < slices_.size(); ++i) {
      const Vec3d offset = slices_[i].first_centre_mm - slices_[0].first_centre_mm;
      const double steps = dot(offset, normal_) / mean;
      if (norm(offset - steps * step) > norm(place.step_mm[0]) / 2)
        fail("the slices do not lie along one line");
      even = even && std::abs(steps - static_cast<double>(i)) < kRounding;
      planes.push_back(0.5 + steps + gaps[std::min(i, gaps.size() - 1)] / mean / 2);
    }
    if (even) return;
    place.planes[2] = std::move(planes);
    const auto [least, most] = std::ranges::minmax_element(gaps);
    place.flaw = fmt::format(
        "slices are missing or unevenly spaced: the gap after z = {:g} mm is {:.3g} mm, and the least {:.3g}",
        slices_[static_cast<std::size_t>(most - gaps.begin())].first_centre_mm.z, *most, *least);
  }

  // Copies each slice's tube current to the image. No current is kept unless the slices are within about 37
  // degrees of axial, and every one gives a current above 0 and of at most 10,000 mA.
  void add_currents(Image& image) const {
    if (std::abs(normal_.z) < 0.8) return;
    for (const DicomSlice& slice : slices_) {
      const double milliamperes = slice.milliamperes.value_or(0);
      if (milliamperes <= 0 || milliamperes > 1e4) continue;
      const Vec3d centre = slice.first_centre_mm + (slice.columns - 1) / 2.0 * slice.along_row_mm +
                           (slice.rows - 1) / 2.0 * slice.along_column_mm;
      image.currents.push_back({centre.z, milliamperes});
    }
    if (!image.currents.empty() && image.currents.size() < slices_.size()) {
      image.notes.push_back(fmt::format("only {} of the {} slices give their tube current, so none is kept",
                                        image.currents.size(), slices_.size()));
      image.currents.clear();
    }
    std::ranges::sort(image.currents, {}, &SliceCurrent::z_mm);
  }

  std::filesystem::path path_;
  std::vector<DicomSlice> slices_;
  std::size_t count_ = 0, voxels_ = 0;
  Vec3d normal_;
};

}  // namespace

DicomCt read_dicom(const std::filesystem::path& path, const std::optional<SeriesChoice>& choice,
                   InputFiles& inputs) {
  Series series(path, choice, inputs);
  Image image = series.stacked();
  return {std::move(image), series.frame_of_reference_uid()};
}

}  // namespace kerma
