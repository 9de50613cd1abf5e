#include "study/optical/study.hpp"

#include "study/optical/page.hpp"
#include "study/optical/simulate.hpp"

namespace kerma::optical {
namespace {

class OpticalStudy final : public Study {
 public:
  explicit OpticalStudy(Protocol protocol) : problem_(std::move(protocol)) {}

  const Origin& origin() const override { return problem_.protocol(); }
  Goal goal() const override { return {problem_.protocol().run.histories}; }
  std::vector<std::string> file_names() const override {
    std::vector<std::string> names = {"regions.csv", "dvh.csv", "fluence.vtk", "exitance.vtk"};
    if (problem_.protocol().image.for_ymc3d) names.emplace_back("reflectance_drs.bin");
    if (!problem_.protocol().interfaces.faces.empty())
      names.insert(names.end(), {"interfaces.csv", "interfaces.vtk"});
    return names;
  }

  ResultData simulate(RunContext context, InputFiles& /*inputs*/) const override {
    return optical::simulate(problem_, std::move(context));
  }

  std::vector<Headline> description() const override { return describe_protocol(problem_.protocol()); }
  std::string page(const std::string& title, const ResultData& result) const override {
    return report_page(title, problem_.protocol(), result);
  }

 private:
  Problem problem_;
};

}  // namespace

std::unique_ptr<Study> read_study(Node file, InputFiles& inputs) {
  return std::make_unique<OpticalStudy>(read_protocol(file, inputs));
}

}  // namespace kerma::optical
