#include "phantom/derive/edits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/text.hpp"
#include "phantom/additions.hpp"
#include "phantom/assemble.hpp"
#include "phantom/derive/canvas.hpp"
#include "phantom/grid_keys.hpp"
#include "phantom/import/sources.hpp"
#include "phantom/landmarks.hpp"
#include "phantom/survey.hpp"

namespace kerma {
namespace {

Bounds clipped_to(const Bounds& array, Bounds box) {
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] = std::max(box.low[axis], array.low[axis]);
    box.high[axis] = std::min(box.high[axis], array.high[axis]);
  }
  return box;
}

// Clears the reference mass of each organ that has lost a part, since that mass no longer applies.
void clear_reference_masses(const PhantomData& before, PhantomData& after) {
  for (Organ& organ : after.organs) {
    if (after.mass_g(organ.labels) < 0.999999 * before.mass_g(organ.labels)) organ.reference_mass_g = 0;
  }
}

}  // namespace

PhantomData resampled(const PhantomData& phantom, const VoxelSize& size) {
  refuse_shields(phantom, size.where);
  Bounds box = phantom.geometry->frame().bounds();
  // A mesh's own grid has a margin. It is left out, so that the faces of a box are those of its voxels.
  if (phantom.geometry->as_mesh() != nullptr)
    box = bounds_of(label_bounds(phantom), body_labels(phantom)).value_or(box);
  PhantomData result = Canvas(phantom, frame_filling(box, size)).phantom();
  for (Organ& organ : result.organs) {
    if (organ.reference_mass_g == 0) organ.reference_mass_g = phantom.mass_g(organ.labels);
  }
  result.currents = phantom.currents;
  result.facts = phantom.facts;
  return result;
}

PhantomData cropped(const PhantomData& phantom, const Bounds& limits, const InputLocation& where) {
  const GridFrame& whole = voxels_of(phantom, where);
  const GridFrame part = on_grid_of(whole, clipped_to(whole.bounds(), limits), where);
  PhantomData result = Canvas(phantom, part).phantom();
  for (int axis = 0; axis < 3; ++axis) {
    const double half = whole.voxel_mm[axis] / 2;
    if (part.bounds().low[axis] > whole.bounds().low[axis] + half) mark_edge(result, axis, false);
    if (part.bounds().high[axis] < whole.bounds().high[axis] - half) mark_edge(result, axis, true);
  }
  // A label in several pieces can lose a whole piece without touching the new faces of the array, so any
  // label that lost voxels is marked as cut off.
  for (std::size_t i = 0; i < phantom.labels.size(); ++i)
    result.labels[i].reaches_edge =
        result.labels[i].reaches_edge || result.labels[i].voxels < phantom.labels[i].voxels;
  clear_reference_masses(phantom, result);
  result.currents = phantom.currents;
  result.facts = phantom.facts;
  return result;
}

PhantomData cropped(const PhantomData& phantom, const GivenName& range, InputFiles& inputs) {
  Bounds box = voxels_of(phantom, range.where()).bounds();
  const LandmarkRange found = find_landmark_range(range, phantom, inputs);
  box.low.z = found.bottom_mm;
  box.high.z = found.top_mm;
  return cropped(phantom, box, range.where());
}

std::optional<Bounds> stature_bounds(const PhantomData& phantom, const std::vector<LabelIndex>& arms) {
  const LabelBounds boxes = label_bounds(phantom);
  std::vector<LabelIndex> labels = person_labels(phantom);
  std::optional<Bounds> body = bounds_of(boxes, labels);
  std::erase_if(labels, [&](LabelIndex label) { return std::ranges::find(arms, label) != arms.end(); });
  if (const std::optional<Bounds> rest = bounds_of(boxes, labels); body && rest) body->high.z = rest->high.z;
  return body;
}

double stature_cm(const PhantomData& phantom, const std::vector<LabelIndex>& arms,
                  const InputLocation& where) {
  voxels_of(phantom, where);
  const std::optional<Bounds> body = stature_bounds(phantom, arms);
  if (!body || std::ranges::any_of(phantom.labels, &Label::is_cut))
    where.fail("the array cuts the body off, or holds none, so its height is not known");
  return body->size().z / 10;
}

PhantomData scaled_in_height(const PhantomData& phantom, double scale) {
  const GridFrame& frame = phantom.voxels().frame();
  const Vec3d factors = {std::sqrt(scale), std::sqrt(scale), scale};
  Canvas canvas(phantom, frame);
  canvas.frame = {frame.shape, factors * frame.voxel_mm, factors * frame.centre_mm};
  for (Organ& organ : canvas.set.organs) organ.reference_mass_g *= scale * scale;
  for (Label& label : canvas.set.labels) label.absent_mm3 *= scale * scale;
  return std::move(canvas).phantom();
}

}  // namespace kerma
