#include "infer/predict.h"

#include "cli/commands.h"
#include "core/error.h"
#include "core/text.h"
#include "infer/devices.h"

namespace metarnn::cli {

void add_predict(Command& program) {
  Command command = program.add("predict", "Print a score for each window of a file, in order",
                                "metarnn predict --model model.h5 --data windows.h5");
  struct Options {
    Path model;
    Path data;
    std::string device;
  };
  auto& options = command.storage<Options>();
  command.input("--model", options.model, "A model, or one of the MetaRNN authors' Keras files").required();
  command.input("--data", options.data, "A dataset, or any HDF5 file with /x [count, rows, features]")
      .required();
  command.device(options.device);
  command.action([&options](const Run& run) {
    const std::unique_ptr<Device> device = open_device(options.device);
    const std::vector<float> scores = predict(options.model, options.data, *device);
    for (const float score : scores) fmt::print("{:.7f}\n", score);
    run.summarize({},
                  fmt::format("Scored {} windows on {}", with_commas(scores.size()), device->description()));
  });
}

}  // namespace metarnn::cli
