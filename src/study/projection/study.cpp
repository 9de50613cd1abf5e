#include "study/projection/study.hpp"

#include "dose/dose_files.hpp"
#include "dose/fetal_dose.hpp"
#include "study/ct/absolute_doses.hpp"
#include "study/projection/image_names.hpp"
#include "study/projection/page.hpp"
#include "study/projection/simulate.hpp"

namespace kerma::projection {
namespace {

class ProjectionStudy final : public Study {
 public:
  explicit ProjectionStudy(Protocol protocol) : protocol_(std::move(protocol)) {}

  const Origin& origin() const override { return protocol_; }
  Goal goal() const override {
    const ct::RunSettings& run = protocol_.run;
    return {run.histories, run.precision ? std::optional(run.precision->rel_error) : std::nullopt};
  }
  std::vector<std::string> file_names() const override {
    std::vector<std::string> names = dose_file_names(false, protocol_.tally.dose_map);
    for (const std::string& image : image_names(protocol_.traced_rays > 0)) names.push_back(image + ".tif");
    return names;
  }

  ResultData simulate(RunContext context, InputFiles& inputs) const override {
    std::unique_ptr<Problem> problem;
    context.comm.on_all([&] { problem = std::make_unique<Problem>(protocol_, inputs.cache()); });
    return projection::simulate(*problem, std::move(context));
  }
  void finish(const RunContext& context, ResultData& result, InputFiles& inputs) const override {
    if (protocol_.scan) ct::add_absolute_doses(protocol_, &*protocol_.scan, context, result, inputs);
    add_fetal_dose(result);
    add_dose_files(result);
  }

  std::string picture() const override { return projection_picture(protocol_); }
  std::vector<Headline> description() const override { return describe_protocol(protocol_); }
  std::string page(const std::string& title, const ResultData& result) const override {
    return report_page(title, protocol_, result);
  }

 private:
  Protocol protocol_;
};

}  // namespace

std::unique_ptr<Study> read_study(Node file, InputFiles& inputs,
                                  const std::shared_ptr<const LoadedPhantom>& given) {
  return std::make_unique<ProjectionStudy>(read_protocol(file, inputs, given));
}

}  // namespace kerma::projection
