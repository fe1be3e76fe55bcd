// Agreement with `bcftools csq`, which is given the simulated genes as GFF3 and FASTA. The test prints how
// many calls agree, and how many differ in each of the ways that docs/indels.md explains.
#include <fmt/core.h>

#include <map>

#include "core/dataset/indel_classifier.h"
#include "core/text.h"
#include "simulate/files.h"
#include "tests/support/program.h"
#include "tests/support/random_changes.h"

namespace metarnn {
namespace {

using simulate::Cluster;
using simulate::TranscriptModel;

constexpr size_t kChanges = 10'000;

// Each cluster is a sequence of its own, which spares writing whole chromosomes.
struct Inputs {
  std::string fasta;
  std::string gff;
  std::string contigs;

  void add_genes(const Cluster& cluster, size_t index) {
    fasta += fmt::format(">c{}\n{}\n", index, cluster.sequence);
    contigs += fmt::format("##contig=<ID=c{},length={}>\n", index, cluster.sequence.size());
    for (const TranscriptModel& transcript : cluster.transcripts) {
      const bool forward = transcript.strand == Strand::forward;
      const auto line = [&](const char* type, Position first, Position last, char phase,
                            const std::string& tags) {
        gff += fmt::format("c{}\t.\t{}\t{}\t{}\t.\t{}\t{}\t{}\n", index, type, first - cluster.first + 1,
                           last - cluster.first + 1, forward ? '+' : '-', phase, tags);
      };
      if (transcript.canonical) {
        line("gene", cluster.first, cluster.last(), '.',
             fmt::format("ID=gene:{0};Name={0};biotype=protein_coding", transcript.gene));
      }
      const Position first = transcript.exons.front().first - 70;
      const Position last = transcript.exons.back().last + 70;
      line("mRNA", first, last, '.',
           fmt::format("ID=transcript:{};Parent=gene:{};biotype=protein_coding", transcript.id,
                       transcript.gene));
      const std::string parent = "Parent=transcript:" + transcript.id;
      int32_t left = 0;
      for (const simulate::Exon& exon : transcript.exons) {
        const int32_t upstream = forward ? left : transcript.length() - left - exon.length();
        line("exon", left == 0 ? first : exon.first, &exon == &transcript.exons.back() ? last : exon.last,
             '.', parent);
        line("CDS", exon.first, exon.last, "021"[upstream % 3], parent);
        left += exon.length();
      }
    }
  }
};

// What bcftools says of one transcript.
struct Call {
  std::string terms;
  std::string residues;  // "94LS>94L"

  bool has(std::string_view term) const { return terms.find(term) != std::string::npos; }

  IndelEffect effect() const {
    if (has("splice_donor") || has("splice_acceptor")) return IndelEffect::splice;
    if (has("frameshift")) return IndelEffect::frameshift;
    if (has("start_lost")) return IndelEffect::start_lost;
    if (has("stop_lost")) return IndelEffect::stop_lost;
    if (has("stop_gained")) return IndelEffect::stop_gained;
    if (has("inframe") || has("missense")) return IndelEffect::in_frame;
    return has("synonymous") || has("stop_retained") ? IndelEffect::synonymous : IndelEffect::outside;
  }

  std::string applied_to(std::string protein) const {
    if (residues.empty()) return "";
    const std::vector<std::string_view> sides = split(residues, '>');
    const auto letters = [](std::string_view side) {
      std::string text(side.substr(std::min(side.size(), side.find_first_not_of("0123456789"))));
      std::ranges::replace(text, '*', kStop);
      return text;
    };
    return protein.replace(std::stoi(residues) - 1, letters(sides[0]).size(), letters(sides.back()));
  }
};

std::map<std::string, Call> calls_in(std::string_view info) {
  std::map<std::string, Call> calls;
  for (const std::string_view entry : split(info.substr(std::min<size_t>(5, info.size())), ',')) {
    const std::vector<std::string_view> fields = split(entry, '|');
    if (fields.size() < 3 || fields[2].empty()) continue;
    Call& call = calls[std::string(fields[2])];
    call.terms += fields[0];
    if (fields.size() > 5) call.residues = fields[5];
  }
  return calls;
}

struct Change {
  size_t cluster = 0;
  // bcftools 1.16 gives wrong residues unless a change of length is left-aligned and has an anchor base.
  Variant left_aligned;
  Variant as_drawn;  // what we are given
  Position last;     // of any spelling

  bool reaches(Position position) const {
    return left_aligned.locus.position <= position && position <= last;
  }
  friend auto operator<=>(const Change&, const Change&) = default;
};

Change draw_change(const Cluster& cluster, size_t index, Random& random) {
  const Variant variant = test::random_change(cluster, random);
  const std::vector<Variant> spellings = test::all_spellings(cluster, variant);
  return {index, variant.ref.size() == variant.alt.size() ? variant : spellings.front(), variant,
          spellings.back().locus.position + static_cast<int32_t>(spellings.back().ref.size())};
}

const std::string kUnexplained = "differ: unexplained";

std::string verdict(const TranscriptModel& transcript, const std::string& protein, const Change& change,
                    const CodingChange& ours, const Call& theirs) {
  const IndelEffect effect = ours.effect == IndelEffect::too_long ? IndelEffect::in_frame : ours.effect;
  if (effect == theirs.effect()) {
    if (ours.effect != IndelEffect::in_frame) return "agree: not scored";
    const std::string changed =
        std::string(protein).replace(ours.first_residue - 1, ours.residues.size(), ours.new_residues);
    if (theirs.applied_to(protein) == changed) return "agree: in frame, with the same protein";
    if (theirs.residues.empty() || theirs.residues.ends_with('?'))
      return "differ: in frame, but csq gives no residues";
  }
  if (effect == IndelEffect::stop_gained && theirs.has("missense") &&
      theirs.residues.find('*') != std::string::npos) {
    return "differ: csq says missense, with a stop among its residues";
  }
  if (effect == IndelEffect::no_data) return "differ: the store lacks a base that matters";
  for (const int32_t place : {1, 3, transcript.length() - 2, transcript.length()}) {
    if (change.reaches(transcript.position_of(place))) return "differ: at the first or last codon";
  }
  for (const simulate::Exon& exon : transcript.exons) {
    for (const Position end : {exon.first - 2, exon.first, exon.last, exon.last + 2}) {
      if (change.reaches(end)) return "differ: at the end of an exon";
    }
  }
  return kUnexplained;
}

// The INFO column of each change.
std::vector<std::string> run_csq(const std::vector<Cluster>& clusters, const std::vector<Change>& changes,
                                 const test::Scratch& scratch) {
  Inputs inputs;
  for (size_t i = 0; i < clusters.size(); ++i) inputs.add_genes(clusters[i], i);
  std::string vcf =
      "##fileformat=VCFv4.2\n" + inputs.contigs + "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n";
  for (const Change& change : changes) {
    const Variant& variant = change.left_aligned;
    vcf += fmt::format("c{}\t{}\t.\t{}\t{}\t.\t.\t.\n", change.cluster,
                       variant.locus.position - clusters[change.cluster].first + 1, variant.ref, variant.alt);
  }
  const test::Outcome csq =
      test::run_command({"bcftools", "csq", "--local-csq", "-f", scratch.write("genes.fa", inputs.fasta),
                         "-g", scratch.write("genes.gff3", inputs.gff), scratch.write("changes.vcf", vcf)});
  EXPECT_EQ(csq.status, 0) << csq.err;
  std::vector<std::string> infos;
  for (const std::string_view line : split(csq.out, '\n')) {
    if (line.starts_with('c')) infos.emplace_back(split(line, '\t').at(7));
  }
  return infos;
}

TEST(IndelClassifier, AgreesWithBcftoolsCsqOnTenThousandRandomChanges) {
  if (test::run_command({"sh", "-c", "command -v bcftools"}).status != 0)
    GTEST_SKIP() << "bcftools is absent";
  const test::Scratch scratch;
  const simulate::Genome genome({.variants = 50'000, .seed = 2});
  write_store(genome, scratch / "store.h5");
  Random random(2);
  std::vector<Cluster> clusters;
  std::vector<Change> changes;
  std::map<std::string, std::string> proteins;
  for (size_t i = 0; i < genome.size(); ++i) {
    const Cluster& cluster = clusters.emplace_back(genome.cluster(i));
    while (changes.size() < genome.share_before(i + 1, kChanges))
      changes.push_back(draw_change(cluster, i, random));
    for (const TranscriptModel& transcript : cluster.transcripts) {
      proteins[transcript.id] = test::translated(test::coding_text(cluster, transcript));
    }
  }
  std::ranges::sort(changes);
  const std::vector<std::string> infos = run_csq(clusters, changes, scratch);
  ASSERT_EQ(infos.size(), kChanges);

  const Store store(scratch / "store.h5");
  IndelClassifier classifier(store);
  std::map<std::string, int> verdicts;
  int calls = 0;
  for (size_t n = 0; n < kChanges; ++n) {
    const Change& change = changes[n];
    const Cluster& cluster = clusters[change.cluster];
    const ClassifiedIndel indel = classifier.classify(change.as_drawn, Assembly::grch38);
    const std::map<std::string, Call> all_theirs = calls_in(infos[n]);
    for (const TranscriptModel& transcript : cluster.transcripts) {
      const auto on = std::ranges::find_if(indel.transcripts,
                                           [&](const auto& t) { return t.transcript->id == transcript.id; });
      const CodingChange ours = on == indel.transcripts.end() ? CodingChange() : on->change;
      const Call theirs = all_theirs.contains(transcript.id) ? all_theirs.at(transcript.id) : Call();
      if (ours.effect == IndelEffect::outside && theirs.effect() == IndelEffect::outside) continue;
      const std::string& protein = proteins[transcript.id];
      const std::string kind = verdict(transcript, protein, change, ours, theirs);
      ++verdicts[kind];
      ++calls;
      EXPECT_NE(kind, kUnexplained) << change.as_drawn.text() << " " << transcript.id << " " << theirs.terms;
      // Where we score what bcftools reads otherwise, editing the whole sequence must bear us out.
      if (kind.starts_with("differ") && ours.effect == IndelEffect::in_frame) {
        EXPECT_EQ(
            std::string(protein).replace(ours.first_residue - 1, ours.residues.size(), ours.new_residues),
            test::translated(test::changed_coding_sequence(cluster, transcript, change.as_drawn)));
      }
    }
  }
  for (const auto& [kind, count] : verdicts) fmt::print("{:>7} {}\n", count, kind);
  EXPECT_GT(verdicts["agree: not scored"] + verdicts["agree: in frame, with the same protein"], 0.95 * calls);
}

}  // namespace
}  // namespace metarnn
