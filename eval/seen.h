// What a model was trained or validated on, asked about in a store's own positions.
#pragma once

#include <set>

#include "core/genome/lift.h"
#include "core/model/model.h"

namespace metarnn {

class Seen {
 public:
  // `lift` leads from `assembly` to the other one, and must outlive this.
  Seen(const Model& model, Assembly assembly, const Lift& lift);

  // False if the model's variants are on the other assembly and there is no way there.
  bool can_tell() const { return lift_ == nullptr || !lift_->empty() || variants_.empty(); }
  bool has_variant(const Variant& variant) const;
  // A plain table knows no codons, so when either side comes from one, the variants' own bases have to serve.
  bool shares_codon(const Variant& variant, Locus codon) const;

 private:
  std::optional<LiftedLocus> place(Locus locus) const;

  const Lift* lift_;  // null where the assemblies agree
  std::set<Variant> variants_;
  std::set<Locus> loci_;  // the codons, and the SNVs' bases
};

}  // namespace metarnn
