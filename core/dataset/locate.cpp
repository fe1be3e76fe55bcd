#include "core/dataset/locate.h"

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

#include "core/dataset/indel_classifier.h"
#include "core/error.h"
#include "core/genome/ref_check.h"
#include "core/text.h"

namespace metarnn {
namespace {

// An indel's first base may lie this far before the outermost row that it touches.
constexpr int32_t kIndelMargin = 64;
// A store with one assembly cannot show that a list is on the other, so a small join must be vouched for.
constexpr int64_t kLongList = 100;
constexpr int64_t kSmallJoinOneIn = 10;

// In rising order of merit.
enum class Match : uint8_t { not_lifted, other_ref, no_row, same_ref };

// A place on the store's assembly where a variant's first base may lie.
struct Candidate {
  LiftedLocus place;
  Base ref{};
  Match match = Match::not_lifted;
  size_t label = 0;
};

std::vector<Candidate> candidates_of(const Store& store, std::span<const Label> labels, Assembly assembly) {
  std::vector<Candidate> candidates;
  std::vector<LiftedLocus> places;
  for (size_t i = 0; i < labels.size(); ++i) {
    const Variant& variant = labels[i].variant;
    places.clear();
    if (assembly == store.assembly()) {
      places.push_back({variant.locus});
    } else {
      store.lift().from_other(variant.locus, places, variant.is_snv() ? 0 : kIndelMargin);
    }
    const Base ref = parse_base(variant.ref[0]).value_or(Base::a);
    for (const LiftedLocus& place : places) {
      candidates.push_back({place, on_strand(ref, place.strand), Match::no_row, i});
    }
  }
  std::ranges::stable_sort(candidates, {}, [](const Candidate& candidate) { return candidate.place.locus; });
  return candidates;
}

// The best candidate for each label, if it is on `assembly`.
std::vector<Candidate> look_up(const Store& store, std::span<const Label> labels, Assembly assembly) {
  std::vector<Candidate> candidates = candidates_of(store, labels, assembly);
  const auto runs =
      split_by_block(store, std::span(candidates), [](const Candidate& c) { return c.place.locus; });
  tbb::enumerable_thread_specific<Block> blocks;
  tbb::parallel_for(size_t{0}, runs.size(), [&](size_t run) {
    const Locus locus = runs[run].front().place.locus;
    const auto [index, end] = store.blocks_in({locus.contig, locus.position, locus.position});
    if (index == end) return;
    Block& block = blocks.local();
    store.read_block(index, block);
    for (Candidate& candidate : runs[run]) {
      const std::span<const Row> rows = rows_at(block, candidate.place.locus.position);
      if (rows.empty()) continue;
      const bool same = std::ranges::find(rows, candidate.ref, &Row::ref) != rows.end();
      candidate.match = same ? Match::same_ref : Match::other_ref;
    }
  });
  std::vector<Candidate> best(labels.size());
  for (const Candidate& candidate : candidates) {
    if (candidate.match > best[candidate.label].match) best[candidate.label] = candidate;
  }
  return best;
}

int64_t count(std::span<const Candidate> found, Match match) {
  return std::ranges::count(found, match, &Candidate::match);
}

RefCheck count_refs(std::span<const Candidate> found) {
  return {count(found, Match::same_ref), count(found, Match::other_ref)};
}

// About how many of the variants that do not match would if they were read on `other`, beyond chance.
int64_t matches_elsewhere(const Store& store, std::span<const Label> labels, std::span<const Candidate> found,
                          Assembly other) {
  // Where many variants match, a sample shows whether as many more do, and spares reading every block again.
  constexpr int64_t kMatchesSampled = 250;
  const int64_t stride = std::max<int64_t>(1, count(found, Match::same_ref) / kMatchesSampled);
  std::vector<Label> unmatched;
  for (size_t i = 0; i < found.size(); i += stride) {
    if (found[i].match != Match::same_ref) unmatched.push_back(labels[i]);
  }
  // Matches that come by chance are outnumbered by the mismatches that come with them.
  const RefCheck there = count_refs(look_up(store, unmatched, other));
  return stride * (there.agreeing - there.differing);
}

void check_assembly(const Store& store, const VariantList& list, Assembly assembly,
                    std::span<const Candidate> found) {
  const Assembly other = other_than(assembly);
  const std::string advice =
      fmt::format("If the file is on {0}, give --assembly {0} or a column named assembly", name(other));
  for (const Label& label : list.labels) {
    const Locus locus = label.variant.locus;
    if (locus.contig != Contig::mt && locus.position.one_based() > length(locus.contig, assembly)) {
      reject("{}: {} lies beyond the end of its chromosome on {}. {}", list.name, quote(label.variant.text()),
             name(assembly), advice);
    }
  }

  const RefCheck here = count_refs(found);
  if (!store.lift().empty()) {
    const int64_t there = matches_elsewhere(store, list.labels, found, other);
    if (there >= RefCheck::kLeastEvidence && there * RefCheck::kToleratedOneIn > here.agreeing) {
      reject(
          "{}: was read as {}, where {} of its variants match the store, but about {} others match on {}. {}",
          list.name, name(assembly), with_commas(here.agreeing), with_commas(there), name(other), advice);
    }
  } else if (!list.assembly && std::ssize(found) >= kLongList &&
             here.agreeing * kSmallJoinOneIn < std::ssize(found)) {
    // The few that match may lie where the two assemblies happen to agree.
    reject(
        "{}: only {} of its {} variants are at the store's positions, and it does not name its assembly. If "
        "it is on {}, as the store is, say so with --assembly or a column named assembly",
        list.name, with_commas(here.agreeing), with_commas(found.size()), name(assembly));
  }
  if (here.show_wrong_assembly())
    reject("{}: read as {}, {}. {}", list.name, name(assembly), here.describe(), advice);
}

// In their standard spellings. The other indels are counted in `list`, by their effect.
std::vector<Label> in_frame_indels(const Store& store, VariantList& list, Assembly assembly) {
  std::vector<Label> in_frame;
  std::vector<Label> sorted;  // so that each block is read once
  std::ranges::copy_if(list.labels, std::back_inserter(sorted),
                       [](const Label& l) { return !l.variant.is_snv(); });
  std::sort(sorted.begin(), sorted.end());
  IndelClassifier classifier(store);
  for (const Label& label : sorted) {
    ClassifiedIndel indel = classifier.classify(label.variant, assembly);
    if (indel.effect == IndelEffect::in_frame) {
      in_frame.push_back({std::move(indel.variant), label.pathogenic});
    } else {
      list.counts.add(fmt::format("skipped: {}", description(indel.effect)));
    }
  }
  return in_frame;
}

}  // namespace

std::span<const Row> rows_at(const Block& block, Position position) {
  const auto own = std::span(block.rows).subspan(block.own_begin, block.own_end - block.own_begin);
  const auto first =
      std::partition_point(own.begin(), own.end(), [&](const Row& r) { return r.position < position; });
  return {first, std::find_if(first, own.end(), [&](const Row& r) { return r.position != position; })};
}

void move_to_store(const Store& store, VariantList& list, VariantKind kind) {
  const Assembly assembly = list.assembly.value_or(store.assembly());
  if (assembly != store.assembly() && store.lift().empty()) {
    reject("{}: is on {}, but {} has positions on {} only. Use a file on that assembly", list.name,
           name(assembly), store.name(), name(store.assembly()));
  }
  const std::vector<Candidate> found = look_up(store, list.labels, assembly);
  check_assembly(store, list, assembly, found);
  std::vector<Label> moved;
  if (kind == VariantKind::indel) moved = in_frame_indels(store, list, assembly);
  for (size_t i = 0; i < found.size(); ++i) {
    const Label& label = list.labels[i];
    if (kind == VariantKind::indel && !label.variant.is_snv()) continue;
    if (found[i].match >= Match::no_row) {
      moved.push_back({lifted(label.variant, found[i].place), label.pathogenic});
    } else {
      list.counts.add(found[i].match == Match::not_lifted ? "skipped: outside the store's genes"
                                                          : "skipped: REF is not the store's");
    }
  }
  std::sort(moved.begin(), moved.end());
  list.labels = std::move(moved);
  list.assembly = store.assembly();
}

}  // namespace metarnn
