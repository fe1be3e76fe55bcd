// What dbNSFP would say of a simulated genome: one row for each position, ALT and change of residue.
#pragma once

#include <functional>
#include <vector>

#include "core/features/source_row.h"
#include "core/io/store_writer.h"
#include "simulate/genome.h"

namespace metarnn::simulate {

// Those of configs/features/dbnsfp4.yaml, which is built in.
const StoreColumns& store_columns();

// A cluster's rows, by position and then ALT, with all that they point to.
class ClusterRows {
 public:
  ClusterRows(Cluster cluster, uint64_t seed);
  ClusterRows(const ClusterRows&) = delete;
  ClusterRows& operator=(const ClusterRows&) = delete;

  const Cluster& cluster() const { return cluster_; }
  const std::vector<SourceRow>& rows() const { return rows_; }

 private:
  class Builder;

  Cluster cluster_;
  std::vector<SourceRow> rows_;
  std::vector<SourceTranscript> transcripts_;
  std::vector<Code> codes_;
};

// In the order that StoreWriter takes, one call at a time. A row is valid only during its call.
void for_each_row(const Genome& genome, const std::function<void(const SourceRow&)>& visit);

}  // namespace metarnn::simulate
