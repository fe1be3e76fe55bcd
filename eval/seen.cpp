#include "eval/seen.h"

namespace metarnn {

Seen::Seen(const Model& model, Assembly assembly, const Lift& lift)
    : lift_(model.assembly == assembly ? nullptr : &lift),
      variants_(model.variants.begin(), model.variants.end()),
      loci_(model.codons.begin(), model.codons.end()) {
  for (const Variant& variant : model.variants) {
    if (variant.is_snv()) loci_.insert(variant.locus);
  }
}

std::optional<LiftedLocus> Seen::place(Locus locus) const {
  return lift_ == nullptr ? LiftedLocus{locus} : lift_->to_other(locus);
}

// Where the assemblies disagree on the strand, a variant is spelled otherwise, and only its codon gives it
// away.
bool Seen::has_variant(const Variant& variant) const {
  const std::optional<LiftedLocus> there = place(variant.locus);
  return there && there->strand == Strand::forward &&
         variants_.contains({there->locus, variant.ref, variant.alt});
}

bool Seen::shares_codon(const Variant& variant, Locus codon) const {
  const auto is_seen = [&](Locus locus) {
    const std::optional<LiftedLocus> there = place(locus);
    return there && loci_.contains(there->locus);
  };
  return is_seen(codon) || (variant.is_snv() && is_seen(variant.locus));
}

}  // namespace metarnn
