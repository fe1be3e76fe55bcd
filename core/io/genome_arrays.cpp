#include "core/io/genome_arrays.h"

#include <array>

namespace metarnn {
namespace {

struct TranscriptRecord {
  Position first;
  Position last;
  TranscriptRank rank;
  int16_t strand;
};

constexpr std::array<RecordField, 4> kTranscriptFields{{
    {"first", offsetof(TranscriptRecord, first), Scalar::i32},
    {"last", offsetof(TranscriptRecord, last), Scalar::i32},
    {"rank", offsetof(TranscriptRecord, rank), Scalar::u16},
    {"strand", offsetof(TranscriptRecord, strand), Scalar::i16},
}};

constexpr std::array<RecordField, 6> kLiftFields{{
    {"first", offsetof(LiftSegment, first), Scalar::i32},
    {"last", offsetof(LiftSegment, last), Scalar::i32},
    {"other_first", offsetof(LiftSegment, other_first), Scalar::i32},
    {"contig", offsetof(LiftSegment, contig), Scalar::u8},
    {"other_contig", offsetof(LiftSegment, other_contig), Scalar::u8},
    {"strand", offsetof(LiftSegment, strand), Scalar::i8},
}};

}  // namespace

std::string contig_group(Contig contig) {
  return "/chr" + std::string(name(contig)) + "/";
}

void write_transcripts(Hdf5Writer& file, Contig contig, std::span<const Transcript> transcripts) {
  std::vector<std::string> ids;
  std::vector<std::string> genes;
  std::vector<TranscriptRecord> records;
  for (const Transcript& transcript : transcripts) {
    ids.push_back(transcript.id);
    genes.push_back(transcript.gene);
    records.push_back(
        {transcript.first, transcript.last, transcript.rank, static_cast<int16_t>(transcript.strand)});
  }
  file.write_strings(contig_group(contig) + "transcript_id", ids);
  file.write_strings(contig_group(contig) + "transcript_gene", genes);
  file.write_records(contig_group(contig) + "transcripts", records, kTranscriptFields);
}

std::vector<Transcript> read_transcripts(const Hdf5Reader& file, Contig contig) {
  std::vector<std::string> ids = file.read_strings(contig_group(contig) + "transcript_id");
  std::vector<std::string> genes = file.read_strings(contig_group(contig) + "transcript_gene");
  const auto records = file.read_records<TranscriptRecord>(contig_group(contig) + "transcripts");
  file.check(ids.size() == records.size() && genes.size() == records.size(),
             "its transcript lists differ in length");
  std::vector<Transcript> transcripts;
  transcripts.reserve(records.size());
  for (size_t i = 0; i < records.size(); ++i) {
    const TranscriptRecord& record = records[i];
    file.check(is_valid(record.first) && is_valid(record.last), "a transcript lies outside its chromosome");
    transcripts.push_back({std::move(ids[i]), std::move(genes[i]), record.rank,
                           record.strand < 0 ? Strand::reverse : Strand::forward, record.first, record.last});
  }
  return transcripts;
}

void write_lift(Hdf5Writer& file, const Lift& lift) {
  file.write_records("/lift", lift.segments(), kLiftFields);
}

Lift read_lift(const Hdf5Reader& file) {
  auto segments = file.read_records<LiftSegment>("/lift");
  for (const LiftSegment& s : segments) {
    file.check(is_valid(s.contig) && is_valid(s.other_contig) && is_valid(s.first) && is_valid(s.last) &&
                   is_valid(s.other_first) && (s.strand == Strand::forward || s.strand == Strand::reverse),
               "/lift lies outside the genome");
  }
  return Lift(std::move(segments));
}

}  // namespace metarnn
