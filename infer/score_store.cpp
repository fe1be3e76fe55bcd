#include "infer/score_store.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/error.h"
#include "core/io/ordered_pipeline.h"
#include "core/io/store_column.h"
#include "core/model/model_origin.h"
#include "core/progress.h"
#include "core/text.h"

namespace metarnn {
namespace {

// Fills in the scores of a block, given its index. Each block in flight has its own.
using BlockScorer = std::function<void(size_t, const Block&, PerTranscript<Code>&)>;

struct Counts {
  uint64_t alleles = 0;
  uint64_t alleles_without_value = 0;
  uint64_t other_rows = 0;
};

struct Work {
  BlockScorer score;
  std::unique_ptr<ScoreOutput::Piece> piece;
  size_t index = 0;
  Block block;
  PerTranscript<Code> scores;
  Counts counts;
};

// Shards are runs of whole blocks with about equal numbers of rows.
std::pair<size_t, size_t> chosen_blocks(const Store& store, const ScoreRequest& request) {
  const auto [first, end] =
      request.region ? store.blocks_in(*request.region) : std::pair(size_t{0}, store.blocks().size());
  if (first == end) reject("{}: has no rows{}", store.name(), request.region ? " in that region" : "");
  std::vector<uint64_t> rows_before{0};
  for (size_t i = first; i < end; ++i) rows_before.push_back(rows_before.back() + store.blocks()[i].own_rows);
  const auto border = [&, offset = first](uint64_t shards) {
    const uint64_t rows = rows_before.back() * shards / request.shard.count;
    return offset + (std::lower_bound(rows_before.begin(), rows_before.end(), rows) - rows_before.begin());
  };
  return {border(request.shard.number - 1), border(request.shard.number)};
}

Counts count_alleles(const Block& block, const PerTranscript<Code>& scores, const Region& region) {
  Counts counts;
  uint64_t missense = 0;
  uint64_t last_missense = 0;
  uint64_t last_scored = 0;
  for (size_t r = block.own_begin; r < block.own_end; ++r) {
    const Row& row = block.rows[r];
    if (!region.contains(row.position)) continue;
    const uint64_t allele = uint64_t{4} * row.position.one_based() + static_cast<uint64_t>(row.alt);
    const uint64_t if_missense = row.consequence == Consequence::missense ? allele : last_missense;
    const uint64_t if_scored = scores.by_row[r] != kMissingCode ? allele : last_scored;
    counts.other_rows += row.consequence == Consequence::missense ? 0 : 1;
    missense += std::exchange(last_missense, if_missense) != if_missense ? 1 : 0;
    counts.alleles += std::exchange(last_scored, if_scored) != if_scored ? 1 : 0;
  }
  counts.alleles_without_value = missense - counts.alleles;
  return counts;
}

ScoreHeader header_for(const Store& store, ScoreOrigin origin, const ScoreRequest& request) {
  std::string region;
  if (const auto& r = request.region)
    region = fmt::format("{}:{}-{}", name(r->contig), r->first.one_based(), r->last.one_based());
  ScoreHeader header{std::move(origin),
                     {store.checksum(), region, request.shard},
                     request.provenance,
                     store.lift(),
                     [&store](Contig contig) { return store.transcripts(contig); }};
  header.provenance.assembly = store.assembly();
  header.provenance.source = store.provenance().source;
  return header;
}

Tally write_scores(const Store& store, ScoreOrigin origin, const ScoreRequest& request,
                   const std::function<BlockScorer()>& new_scorer) {
  const std::pair<size_t, size_t> chosen = chosen_blocks(store, request);
  const std::unique_ptr<ScoreOutput> output =
      open_score_output(request.output, header_for(store, std::move(origin), request), request.rule);
  uint64_t rows = 0;
  for (size_t i = chosen.first; i < chosen.second; ++i) rows += store.blocks()[i].own_rows;
  Progress progress("score", rows, "rows");

  size_t next = chosen.first;
  Counts total;
  const auto read = [&](Work& work) { return (work.index = next++) < chosen.second; };
  const auto compute = [&](Work& work) {
    store.read_block(work.index, work.block);
    work.score(work.index, work.block, work.scores);
    const Region region = request.region.value_or(Region{work.block.contig});
    work.counts = count_alleles(work.block, work.scores, region);
    encode_pages(work.block, work.scores, region, work.piece->pages);
    output->prepare(*work.piece);
  };
  const auto write = [&](Work& work) {
    output->write(*work.piece);
    total.alleles += work.counts.alleles;
    total.alleles_without_value += work.counts.alleles_without_value;
    total.other_rows += work.counts.other_rows;
    progress.advance(store.blocks()[work.index].own_rows);
  };
  run_in_order([&] { return std::make_unique<Work>(Work{new_scorer(), output->new_piece()}); }, read, compute,
               write);

  Tally counts;
  counts.add("missense alleles scored", total.alleles);
  counts.add_if_any("missense alleles with no value in the column", total.alleles_without_value);
  counts.add_if_any("stop, splice or synonymous rows, which get no score", total.other_rows);
  counts.add(output->commit());
  return counts;
}

void keep_missense(const Block& block, PerTranscript<Code>& scores) {
  const auto is_other = [&](size_t row) { return block.rows[row].consequence != Consequence::missense; };
  for (size_t row = 0; row < block.rows.size(); ++row) {
    if (is_other(row)) scores.by_row[row] = kMissingCode;
  }
  std::erase_if(scores.exceptions, [&](const auto& e) { return is_other(e.row); });
}

}  // namespace

void assign_scores(const Plan& plan, std::span<const float> entry_scores, PerTranscript<Code>& scores) {
  bool sound = true;
  const auto score_of = [&](uint32_t entry) {
    const float score = entry_scores[entry];
    sound &= score >= 0 && score <= 1;
    return round_score(sound ? score : 0);
  };
  const PerTranscript<uint32_t>& answers = plan.answers;
  scores.by_row.resize(answers.by_row.size());
  for (size_t row = 0; row < answers.by_row.size(); ++row) {
    scores.by_row[row] = answers.by_row[row] == kNoEntry ? kMissingCode : score_of(answers.by_row[row]);
  }
  scores.exceptions.clear();
  for (const auto& answer : answers.exceptions) {
    const Code score = score_of(answer.value);
    if (score != scores.by_row[answer.row])
      scores.exceptions.push_back({answer.row, answer.placement, score});
  }
  if (!sound)
    fail("the model gave a score that is not a number: its weights overflow on this store's values");
}

Tally score_store(const Store& store, const Model& model, const Scorer& scorer, const ScoreRequest& request) {
  return write_scores(store, model_origin(model), request, [&]() -> BlockScorer {
    return [&store, lane = std::shared_ptr(scorer.open_lane()), planner = std::make_shared<Planner>()](
               size_t index, const Block& block, PerTranscript<Code>& scores) {
      const Plan& plan = planner->plan(block);
      store.read_codes(index, block, lane->codes(block.rows.size()));
      assign_scores(plan, lane->score(plan), scores);
    };
  });
}

Tally score_column(const Store& store, const std::string& column, const ScoreRequest& request) {
  const StoreColumns& columns = store.columns();
  const auto comparison = find_column(columns.comparisons, column);
  const auto feature = find_column(columns.features, column);
  const ScoreOrigin origin = require_column(store, column);
  return write_scores(store, origin, request, [&]() -> BlockScorer {
    return [&, codes = std::vector<Code>()](size_t index, const Block& block,
                                            PerTranscript<Code>& scores) mutable {
      if (comparison) {
        scores = store.read_comparison(index, block, *comparison);
      } else {
        const size_t width = columns.features.size();
        codes.resize(block.rows.size() * width);
        store.read_codes(index, block, codes);
        scores.by_row.resize(block.rows.size());
        for (size_t row = 0; row < block.rows.size(); ++row)
          scores.by_row[row] = codes[row * width + *feature];
      }
      keep_missense(block, scores);
    };
  });
}

}  // namespace metarnn
