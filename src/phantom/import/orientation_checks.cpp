#include "phantom/import/orientation_checks.hpp"

#include <fmt/format.h>

#include <array>

#include "geometry/density_code.hpp"
#include "phantom/organs.hpp"
#include "phantom/survey.hpp"

namespace kerma {
namespace {

// Returns the share that the body has of the array's two faces across an axis, whichever is the smaller.
double body_share_of_faces(const PhantomData& phantom, int axis) {
  const Vec3u shape = phantom.geometry->frame().shape;
  const int first = (axis + 1) % 3, second = (axis + 2) % 3;
  double least = INFINITY;
  for (const std::uint32_t face : {0U, shape[axis] - 1}) {
    double voxels = 0;
    Vec3u at;
    at[axis] = face;
    for (at[second] = 0; at[second] < shape[second]; ++at[second]) {
      for (at[first] = 0; at[first] < shape[first]; ++at[first]) {
        constexpr double kLeastTissue = 0.5;
        voxels +=
            density_of(phantom.geometry->densities()[phantom.geometry->frame().index(at)]) > kLeastTissue ? 1
                                                                                                          : 0;
      }
    }
    least = std::min(least, voxels / shape[first] / shape[second]);
  }
  return least;
}

}  // namespace

void check_anatomy(PhantomData& phantom) {
  struct Order {
    const char *lower, *higher;
    int axis;
    const char* wrong_relation;
  };
  constexpr std::array<Order, 5> kOrders = {{{"liver", "spleen", 0, "to the left of"},
                                             {"liver", "stomach", 0, "to the left of"},
                                             {"stomach", "kidneys", 1, "behind"},
                                             {"kidneys", "lungs", 2, "above"},
                                             {"bladder", "liver", 2, "above"}}};
  std::vector<Vec3d> centroids;
  for (const Order& order : kOrders) {
    const Organ* lower = find_organ(phantom, order.lower);
    const Organ* higher = find_organ(phantom, order.higher);
    if (lower == nullptr || higher == nullptr) continue;
    if (centroids.empty()) centroids = label_centroids(phantom);
    if (centroid_of(phantom, centroids, lower->labels)[order.axis] <=
        centroid_of(phantom, centroids, higher->labels)[order.axis])
      continue;
    phantom.notes.push_back(fmt::format("'{}' lies {} '{}'; check the orientation with kerma phantom info",
                                        order.lower, order.wrong_relation, order.higher));
  }
}

void check_axis_order(PhantomData& ct) {
  const double along_z = body_share_of_faces(ct, 2);
  for (int axis = 0; axis < 2; ++axis) {
    if (body_share_of_faces(ct, axis) < std::max(0.05, 2 * along_z)) continue;
    ct.notes.push_back(
        fmt::format("the body runs out of the CT along {} rather than along z, so the axes are probably in "
                    "the wrong order and the doses wrong; an array is indexed [z, y, x]",
                    "xy"[axis]));
  }
}

}  // namespace kerma
