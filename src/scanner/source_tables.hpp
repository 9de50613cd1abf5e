// Builds and owns the tables of one run's source, which is a tube with its path and current, or a parallel
// beam.
#pragma once

#include "scanner/field_tables.hpp"
#include "scanner/ideal_beam.hpp"
#include "scanner/trajectory.hpp"
#include "scanner/tube_current.hpp"

namespace kerma {

class SourceTables {
 public:
  SourceTables(const Tube& tube, const Trajectory& path, TubeCurrent current, Cache& cache);
  // Takes the tube's geometry, and draws the photons from these tables in place of the tube's own.
  SourceTables(const Tube& tube, const Trajectory& path, TubeCurrent current,
               std::shared_ptr<const FieldTables> field);
  explicit SourceTables(const IdealBeam& beam);

  SourceView view() const;
  const FieldTables& field() const { return *field_; }
  std::uint32_t rotations() const { return view_.fan.last_rotation + 1; }
  double area_mm2() const { return area_mm2_; }
  // Returns a box that holds every point from which a photon starts.
  const Bounds& bounds() const { return bounds_; }

 private:
  std::shared_ptr<const FieldTables> field_;
  double area_mm2_;
  Bounds bounds_;
  TubeCurrent current_;
  SourceView view_;  // This view lacks its spans, which view() fills in.
};

}  // namespace kerma
