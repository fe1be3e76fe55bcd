// Prints a GRCh38 variant's scores twice: looked up in a table, and computed from a model and a store.
#include <metarnn/metarnn.h>

#include <cstdio>
#include <string>
#include <vector>

namespace {

void print(const char* route, const std::vector<metarnn::api::Score>& scores) {
  for (const metarnn::api::Score& score : scores) {
    std::printf("%s\t%s\t%s\t%.5f\n", route, score.gene.c_str(), score.transcript.c_str(), score.value);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace metarnn::api;
  if (argc != 8) throw Error("usage: lookup TABLE MODEL STORE CHROMOSOME POSITION REF ALT");
  const Variant variant{argv[4], std::stoll(argv[5]), argv[6], argv[7]};

  const Answer answer = Table(argv[1]).look_up({variant}, Assembly::grch38)[0];
  print("table", answer.scores);
  if (answer.scores.empty()) std::printf("no score: %s\n", answer.note.c_str());

  print("model", Model(argv[2]).score(argv[3], {variant}, Assembly::grch38)[0]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
