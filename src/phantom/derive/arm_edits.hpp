// Finds the arms of a phantom of voxels, and takes them out of a trunk scan's beam.
#pragma once

#include "phantom/derive/body_model.hpp"
#include "phantom/derive/canvas.hpp"

namespace kerma {

// A body with the labels of its arms.
struct ArmedBody {
  PhantomData phantom;
  std::vector<LabelIndex> arms;
};

// ICRP's phantoms label the flesh of the upper arms as trunk. In a whole body whose arms hang, this gives
// such flesh the labels of the arms, from a little below the shoulder.
ArmedBody with_whole_arms(ArmedBody body, const BodyModel& model);

// A Part says where a voxel lies. The arms are those voxels of their labels that can be reached from outside
// the body within their slice, so a humeral head that lies within the shoulder belongs to the trunk.
enum class Part : std::uint8_t { kTrunk, kArm, kOutside };
std::vector<Part> parts_of(const Canvas& canvas, const std::vector<LabelIndex>& arms);

// These two fail at `where` if no arms are found. The first turns the arms into air, and keeps their volume
// in their labels' `absent_mm3`. The second turns them over, and stands them on the shoulders.
PhantomData without_arms(const ArmedBody& body, const BodyModel& model, const InputLocation& where);
PhantomData with_raised_arms(const ArmedBody& body, const BodyModel& model, const InputLocation& where);

}  // namespace kerma
